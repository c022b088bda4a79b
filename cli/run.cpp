#include <optional>

#include "analysis/output/formats.h"
#include "cli/command.h"
#include "cli/running/workshop.h"

namespace splitsim {
namespace {

Outcome run(const Arguments& arguments) {
  const std::vector<std::string> operands = arguments.operands();
  if (operands.size() != 1)
    throw InputError({}, "run takes one scenario file; see splitsim run --help");
  Workshop workshop(arguments, 1);
  const auto model =
      workshop.model_of(read_scenario(operands[0], arguments.all("set")), workshop.runs() > 1);
  const std::optional<OutputFolder> folder = workshop.output_folder(kResultFiles);
  const bool wants_json = folder || arguments.has("json");

  TrialSpec spec = workshop.trial_of(*model);
  spec.whole_runs = wants_json ? spec.runs : 1;
  spec.is_drawn = spec.is_compared = folder.has_value();
  const Trial& trial = workshop.finish(std::move(spec));
  const Study& study = trial.study();
  const std::string json = wants_json ? to_json(study) : "";
  if (folder)
    folder->publish({json, to_events_csv(study), to_hdf5(study),
                     to_report(study, comparison_of({&trial}, std::nullopt))});
  print_warnings(all_warnings(study));
  print_result(arguments.has("json") ? json : to_terminal_text(study));
  return Outcome::kDone;
}

}  // namespace

const Command kRunCommand = {
    "run", "SCENARIO", "Simulate a scenario and say what will happen.",
    study_options("Make N runs with consecutive seeds, and give medians. Default: 1.",
                  {kJsonOption, kOutOption}),
    run};

}  // namespace splitsim
