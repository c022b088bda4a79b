#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/output/formats.h"
#include "cli/command.h"
#include "cli/comparing/sweep.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr int kDefaultRuns = 10;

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

Outcome compare(const Arguments& arguments) {
  const std::optional<DailyHours> peak_hours = given_peak_hours(arguments);
  const std::vector<NamedScenario> variants = read_variants(arguments);
  Workshop workshop(arguments, kDefaultRuns);
  std::deque<Trial> trials;
  std::vector<const Trial*> compared;
  for (const NamedScenario& variant : variants) {
    compared.push_back(&trials.emplace_back(TrialSpec{
        .name = variant.name,
        .make_model = [&workshop, &variant] { return workshop.model_of(variant.scenario, true); },
        .first_seed = workshop.first_seed(variants[0].scenario),
        .runs = workshop.runs(),
        .whole_runs = arguments.has("out") ? 1 : 0,
        .is_drawn = arguments.has("out"),
        .is_compared = true}));
    trials.back().model();  // a fault in any variant must show before the first run
  }
  const std::optional<OutputFolder> folder = workshop.output_folder(kResultFiles);
  std::optional<Sweep> sweep;
  if (arguments.has("sensitivity")) sweep = add_sweep_trials(variants, workshop, trials);
  workshop.finish(trials);

  Comparison comparison = comparison_of(compared, peak_hours);
  comparison.sweep = std::move(sweep);
  if (comparison.sweep) add_sweep_costs(comparison, trials);
  const std::string json = folder || arguments.has("json") ? to_json(comparison) : "";
  if (folder)
    folder->publish({json, to_events_csv(comparison), to_hdf5(comparison), to_report(comparison)});
  print_warnings(comparison.warnings);
  print_result(arguments.has("json") ? json : to_terminal_text(comparison));
  return Outcome::kDone;
}

}  // namespace

const Command kCompareCommand = {
    "compare", "SCENARIO...", "Run policies, settings or scenarios on the same seeds.",
    study_options("Make N runs of each, with consecutive seeds. Default: 10.",
                  {{"policies", "P1,P2",
                    "Try these split policies. Default, for one scenario and no --vary: "
                    "constant,increasing,stepping,managed, and those of any --plugin."},
                   {"table", "NAME", "Try the policies on this table only."},
                   {"vary", "PATH=V1,V2", "Try these values, as for --set. May be repeated."},
                   {"peak-hours", "FROM-TO",
                    "The daily hours that matter most. Default: the busiest eight, or 9-17 if none "
                    "stand out."},
                   {"sensitivity", nullptr,
                    "Also vary the hardware and the write volume, and say which guess matters."},
                   kJsonOption,
                   kOutOption}),
    compare};

}  // namespace splitsim
