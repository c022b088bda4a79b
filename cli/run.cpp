#include <optional>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/study_job.h"

namespace splitsim {
namespace {

Outcome run(const Arguments& arguments) {
  const std::vector<std::string> operands = arguments.operands();
  if (operands.size() != 1)
    throw InputError({}, "run takes one scenario file; see splitsim run --help");
  std::optional<StudyJob> job(std::in_place, operands[0], arguments, 1);
  std::optional<OutputFolder> folder;
  if (const auto path = arguments.text("out"))
    folder.emplace(*path, std::vector<std::string>{"summary.json", "events.csv", "run.h5"},
                   job->model().scenario.files, "--out");
  const Study study = job->run(folder.has_value());
  job.reset();  // its scratch folder would outlive a broken pipe

  const std::string json = folder || arguments.has("json") ? to_json(study) : "";
  if (folder) folder->publish({json, to_events_csv(study), to_hdf5(study)});
  print_warnings(all_warnings(study));
  print_result(arguments.has("json") ? json : to_terminal_text(study));
  return Outcome::kDone;
}

}  // namespace

const Command kRunCommand = {
    "run", "SCENARIO", "Simulate a scenario and say what will happen.",
    study_options("Make N runs with consecutive seeds, and give medians. Default: 1.",
                  {{"json", nullptr, "Print the result as JSON."},
                   {"out", "DIR", "Also write summary.json, events.csv and run.h5 in DIR."}}),
    run};

}  // namespace splitsim
