#include "analysis/recording/run_warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/base/text.h"

namespace splitsim {
namespace {

void add_overload(const RunResult& run, std::vector<std::string>& warnings) {
  const Tally& tally = run.tally;
  const bool stalled = std::ranges::count(run.events, EventKind::kStall, &Event::kind) > 0;
  if (!run.stopped_early && tally.failed_writes <= 0.01 * tally.writes + 0.5) return;
  warnings.push_back(
      fmt::format("{}: {} of the writes failed after all retries",
                  stalled ? "the cluster cannot take this rate" : "regions were offline for long",
                  print_percent(tally.failed_writes / (tally.writes + tally.failed_writes))));
  if (run.stopped_early)
    warnings.back() +=
        fmt::format(", so the run was stopped at {}, and all figures are of that time",
                    print_duration(run.duration));
}

void add_refusals(const RunResult& run, std::vector<std::string>& warnings) {
  constexpr std::size_t kMostWarnings = 20;
  std::set<int> tables_that_refuse;
  for (const Event& event : run.events) {
    if (warnings.size() == kMostWarnings)
      return warnings.push_back("more was refused; events.csv and --json list it all");
    const std::string when = "at " + print_duration(event.time);
    if (event.kind == EventKind::kActionRefused) warnings.push_back(when + ", " + event.reason);
    const bool for_good = event.kind == EventKind::kSplitRefused && !event.setting.empty() &&
                          (event.cause == "split_disabled" || event.cause == "policy_disabled");
    if (for_good && tables_that_refuse.insert(event.table).second) {
      warnings.push_back(fmt::format("HBase refuses the splitter of {}, first {}: {}",
                                     run.tables[event.table].name, when, event.reason));
    }
  }
}

}  // namespace

std::vector<std::string> run_warnings(const RunResult& run) {
  std::vector<std::string> warnings;
  add_overload(run, warnings);
  for (const LoadReport& load : run.loads) {
    if (load.outcome != "loaded")
      warnings.push_back(fmt::format("the bulk load into {} at {} failed: {}",
                                     run.tables[load.table].name, print_duration(load.start),
                                     load.reason));
  }
  for (const Thrashing& thrashing : run.thrashing) {
    warnings.push_back(fmt::format(
        "the normalizer and a splitter undo each other in {} ({} of split regions, {} of merged "
        "ones): {} disagrees with {}",
        run.tables[thrashing.table].name, counted(thrashing.merges_of_split_regions, "merge"),
        counted(static_cast<double>(thrashing.splits_of_merged_regions.size()), "split"),
        thrashing.normalizer_setting, thrashing.splitter_setting));
  }
  add_refusals(run, warnings);
  return warnings;
}

}  // namespace splitsim
