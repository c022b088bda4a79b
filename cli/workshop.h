#pragma once

// What the commands that simulate share: their common options, and the means to make their runs.
#include <deque>
#include <memory>
#include <optional>

#include "cli/arguments.h"
#include "cli/output.h"
#include "cli/runner.h"
#include "cli/shared_traces.h"

namespace splitsim {

// --seed, --runs, --jobs and --set, followed by a command's own.
std::vector<Option> study_options(const char* runs_help, const std::vector<Option>& own);

// Refuses a scenario with a limit whose period the run does not reach, as that would test nothing.
void refuse_idle_assertions(const Scenario& scenario);

class Workshop {
 public:
  Workshop(const Arguments& arguments, int default_runs);

  int runs() const { return runs_; }
  std::uint64_t first_seed(const Scenario& scenario) const { return seed_.value_or(scenario.seed); }

  // From any thread. `runs_again` says that its traces are read by more than one run in all.
  std::shared_ptr<const Model> model_of(Scenario scenario, bool runs_again);
  // Where --out points, if it is given. It must not replace a file of any model made so far.
  std::optional<OutputFolder> output_folder(std::vector<std::string> names) const;
  const std::vector<InputFile>& inputs() const { return inputs_; }

  void run(std::deque<Trial>& trials) const { runner_.run(trials); }
  // For runs that every process of a study needs before it knows its share.
  void run_here(std::deque<Trial>& trials) const { runner_.run(trials); }
  // Call after the last run, so that no scratch folder outlives a broken pipe.
  void tidy_up() { traces_.reset(); }

 private:
  const Arguments& arguments_;
  std::optional<std::uint64_t> seed_;
  int runs_;
  Runner runner_;
  std::mutex mutex_;
  std::optional<SharedTraces> traces_{std::in_place};
  std::vector<InputFile> inputs_;
};

}  // namespace splitsim
