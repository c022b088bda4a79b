#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/comparison.h"
#include "analysis/timing.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/study_job.h"
#include "cli/variants.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr int kDefaultRuns = 10;
constexpr DailyHours kOfficeHours = {9, 17};

std::optional<DailyHours> given_peak_hours(const Arguments& arguments) {
  const auto text = arguments.text("peak-hours");
  if (!text) return std::nullopt;
  const auto hour = [](const std::string& digits) {
    const std::int64_t number = to_integer(trim(digits)).value_or(-1);
    return number < 0 || number > 24 ? -1 : static_cast<int>(number % 24);
  };
  const std::size_t dash = text->find('-');
  const DailyHours hours = dash == std::string::npos ? DailyHours()
                                                     : DailyHours{hour(text->substr(0, dash)),
                                                                  hour(text->substr(dash + 1))};
  if (hours.empty())
    throw InputError({"--peak-hours"}, "expected two different hours of the day, as in 9-17");
  return hours;
}

Variant variant_of(const std::string& name, const Model& model, const Study& study,
                   DailyHours peak_hours) {
  Variant variant{.name = name,
                  .summary = median_summary(study),
                  .costs = costs_of(study.runs, model.scenario.clock, peak_hours)};
  for (int index = 0; index < std::ssize(model.scenario.tables); ++index) {
    const TableDefinition& table = *model.tables[index].definition;
    variant.tables.push_back({table.name, median_summary(study, index)});
    variant.thresholds.push_back(
        static_cast<double>(std::min(table.settings.max_file_size.bytes, table.splitter_limit)));
  }
  return variant;
}

// A warning that not all variants share is put down to those that have it.
std::vector<std::string> merge_warnings(const std::vector<Variant>& variants,
                                        const std::vector<std::vector<std::string>>& by_variant) {
  std::vector<std::string> merged;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    for (const std::string& warning : by_variant[i]) {
      const bool shared = std::ranges::all_of(
          by_variant, [&](const auto& others) { return std::ranges::count(others, warning) > 0; });
      if (!shared || i == 0) merged.push_back(shared ? warning : variants[i].name + ": " + warning);
    }
  }
  return merged;
}

Comparison run_variants(const Arguments& arguments) {
  std::optional<DailyHours> peak_hours = given_peak_hours(arguments);
  std::vector<NamedScenario> variants = read_variants(arguments);
  RunOptions options = run_options(arguments, kDefaultRuns, variants.front().scenario.seed);
  options.keeps_work = true;
  SharedTraces pipes;
  std::deque<Model> models;
  for (NamedScenario& variant : variants) {
    pipes.copy(variant.scenario, true);
    models.emplace_back(std::move(variant.scenario));
  }

  Comparison comparison{.first_seed = options.first_seed, .seeds = options.runs};
  std::vector<std::vector<std::string>> warnings;
  Progress progress;
  for (std::size_t i = 0; i < models.size(); ++i) {
    options.on_progress = [&](double share) {
      progress.show((static_cast<double>(i) + share) / static_cast<double>(models.size()));
    };
    const Study study = simulate(models[i], options);
    if (!peak_hours)
      peak_hours = busiest_hours(study.runs[0], models[i].scenario.clock).value_or(kOfficeHours);
    comparison.peak_hours = *peak_hours;
    comparison.variants.push_back(variant_of(variants[i].name, models[i], study, *peak_hours));
    warnings.push_back(all_warnings(study));
    if (study.duration != models[0].scenario.duration)
      warnings.back().emplace_back("its duration differs from the first's, so totals differ too");
  }
  comparison.warnings = merge_warnings(comparison.variants, warnings);
  return comparison;
}

Outcome compare(const Arguments& arguments) {
  const Comparison comparison = run_variants(arguments);
  print_warnings(comparison.warnings);
  print_result(arguments.has("json") ? to_json(comparison) : to_terminal_text(comparison));
  return Outcome::kDone;
}

}  // namespace

const Command kCompareCommand = {
    "compare", "SCENARIO...", "Run policies, settings or scenarios on the same seeds.",
    study_options("Make N runs of each, with consecutive seeds. Default: 10.",
                  {{"policies", "P1,P2",
                    "Try these split policies. Default, for one scenario and no --vary: "
                    "constant,increasing,stepping,managed."},
                   {"table", "NAME", "Try the policies on this table only."},
                   {"vary", "PATH=V1,V2", "Try these values, as for --set. May be repeated."},
                   {"peak-hours", "FROM-TO",
                    "The daily hours that matter most. Default: the busiest eight, or 9-17 if none "
                    "stand out."},
                   {"json", nullptr, "Print the result as JSON."}}),
    compare};

}  // namespace splitsim
