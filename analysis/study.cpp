#include "analysis/study.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/figures.h"

namespace splitsim {

Summary median_summary(const Study& study, int table) {
  Summary medians;
  for (const Figure& figure : figures())
    medians.push_back(median_of(figure_by_run(study.runs, figure.name, table)));
  return medians;
}

RunResult brief_of(const RunResult& run) {
  return {.seed = run.seed,
          .duration = run.duration,
          .servers = run.servers,
          .storm_rules = run.storm_rules,
          .stopped_early = run.stopped_early,
          .summary = run.summary,
          .tables = run.tables,
          .tally = run.tally,
          .warnings = run.warnings};
}

std::vector<std::string> all_warnings(const Study& study) {
  std::vector<std::string> warnings = study.warnings;
  const RunResult* first = nullptr;
  int others = 0;
  for (const RunResult& run : study.runs) {
    if (first == nullptr && !run.warnings.empty()) first = &run;
    others += first != nullptr && !run.warnings.empty() && run.warnings != first->warnings ? 1 : 0;
  }
  if (first == nullptr) return warnings;
  const bool in_all = std::ranges::all_of(
      study.runs, [&](const RunResult& run) { return run.warnings == first->warnings; });
  for (const std::string& warning : first->warnings)
    warnings.push_back(in_all ? warning : fmt::format("seed {}: {}", first->seed, warning));
  if (others > 0)
    warnings.push_back(
        fmt::format("{} more of the runs have warnings of their own; --json lists them", others));
  return warnings;
}

}  // namespace splitsim
