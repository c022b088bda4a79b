#pragma once

// What the commands that simulate share: their common options, and the means to make their runs.
#include <deque>
#include <memory>
#include <optional>

#include "cli/program/arguments.h"
#include "cli/program/output.h"
#include "cli/running/shared_traces.h"
#include "cli/spread/spreader.h"

namespace splitsim {

// --seed, --runs, --jobs and --set, followed by a command's own.
std::vector<Option> run_options(const char* runs_help, const std::vector<Option>& own);
// The same with --store and --shard.
std::vector<Option> study_options(const char* runs_help, const std::vector<Option>& own);

inline constexpr Option kJsonOption = {"json", nullptr, "Print the result as JSON."};
inline constexpr Option kOutOption = {
    "out", "DIR", "Also write report.html, summary.json, events.csv and run.h5 in DIR."};

// Refuses a limit that could not fail, and warns if nothing is written.
void review_assertions(const Model& model);

class Workshop {
 public:
  Workshop(const Arguments& arguments, int default_runs);

  int runs() const { return runs_; }
  int jobs() const { return jobs_; }
  std::uint64_t first_seed(const Scenario& scenario) const { return seed_.value_or(scenario.seed); }

  // From any thread. `runs_again` says that its traces are read by more than one run in all.
  std::shared_ptr<const Model> model_of(Scenario scenario, bool runs_again);
  const std::vector<InputFile>& inputs() const { return inputs_; }  // of the models so far
  // Where --out points, if it is given. It must not replace one of those inputs.
  std::optional<OutputFolder> output_folder(std::vector<std::string> names) const;

  // The model on the command's seeds. It must outlive the trial.
  TrialSpec trial_of(const Model& model) const;

  // A batch on whose results the next depends. `news` goes to standard error.
  void run(std::deque<Trial>& trials, const std::string& news);
  // The last batch, which may be empty. It returns only in the process that gives the result.
  void finish(std::deque<Trial>& trials);
  // The same for a batch of one.
  const Trial& finish(TrialSpec only);

 private:
  Spreader& spreader();

  const Arguments& arguments_;
  std::optional<std::uint64_t> seed_;
  int runs_;
  int jobs_;
  std::optional<Spreader> spreader_;
  std::mutex mutex_;
  std::optional<SharedTraces> traces_{std::in_place};
  std::vector<InputFile> inputs_;
  std::deque<Trial> only_trial_;
};

}  // namespace splitsim
