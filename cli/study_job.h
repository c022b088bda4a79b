// What the commands that simulate a scenario share.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/scratch.h"
#include "cli/simulate.h"

namespace splitsim {

// --seed, --runs, --jobs and --set, followed by a command's own.
std::vector<Option> study_options(const char* runs_help, const std::vector<Option>& own);

RunOptions run_options(const Arguments& arguments, int default_runs, std::uint64_t default_seed);

// A pipe can be read only once, so several runs or workloads need a copy of it.
class PipedTraces {
 public:
  // Points the scenario's traces at copies, which last as long as this does.
  void copy(Scenario& scenario, bool runs_again);

 private:
  std::optional<ScratchFolder> scratch_;
  std::map<std::string, std::string> copies_;
};

// A scenario that is read, checked and ready to run as the options say.
class StudyJob {
 public:
  StudyJob(const std::string& path, const Arguments& arguments, int default_runs,
           const std::function<void(Scenario&)>& amend = nullptr);

  const Model& model() const { return *model_; }
  // Shows progress on a terminal.
  Study run(bool keeps_server_series) const;

 private:
  RunOptions options_;
  PipedTraces pipes_;
  std::optional<Model> model_;
};

}  // namespace splitsim
