// What the commands that simulate a scenario share.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/shared_traces.h"
#include "cli/simulate.h"

namespace splitsim {

// --seed, --runs, --jobs and --set, followed by a command's own.
std::vector<Option> study_options(const char* runs_help, const std::vector<Option>& own);

RunOptions run_options(const Arguments& arguments, int default_runs, std::uint64_t default_seed);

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
  SharedTraces pipes_;
  std::optional<Model> model_;
};

}  // namespace splitsim
