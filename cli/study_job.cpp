#include "cli/study_job.h"

#include <algorithm>
#include <limits>
#include <map>
#include <thread>

#include "cli/progress.h"
#include "input/limits.h"

namespace splitsim {

std::vector<Option> study_options(const char* runs_help, const std::vector<Option>& own) {
  std::vector<Option> options = {
      {"seed", "N", "Seed the first run with N, in place of the scenario's seed."},
      {"runs", "N", runs_help},
      {"jobs", "N", "Use at most N cores. It changes no result. Default: all."},
      {"set", "PATH=VALUE",
       "Change a value of the scenario, such as cluster.servers=8 or table.events.policy=constant, "
       "or an HBase setting by its own name. May be repeated."},
  };
  options.insert(options.end(), own.begin(), own.end());
  return options;
}

RunOptions run_options(const Arguments& arguments, int default_runs, std::uint64_t default_seed) {
  const auto seed =
      arguments.integer("seed", 0, std::numeric_limits<std::int64_t>::max() - limits::kRuns);
  return {
      .first_seed = seed ? static_cast<std::uint64_t>(*seed) : default_seed,
      .runs = static_cast<int>(arguments.integer("runs", 1, limits::kRuns).value_or(default_runs)),
      .jobs = static_cast<int>(arguments.integer("jobs", 1, 1024)
                                   .value_or(std::max(1U, std::thread::hardware_concurrency())))};
}

StudyJob::StudyJob(const std::string& path, const Arguments& arguments, int default_runs,
                   const std::function<void(Scenario&)>& amend) {
  Scenario scenario = read_scenario(path, arguments.all("set"));
  if (amend) amend(scenario);
  options_ = run_options(arguments, default_runs, scenario.seed);
  pipes_.copy(scenario, options_.runs > 1);
  model_.emplace(std::move(scenario));
}

Study StudyJob::run(bool keeps_server_series) const {
  Progress progress;
  RunOptions options = options_;
  options.keeps_server_series = keeps_server_series;
  options.on_progress = [&progress](double share) { progress.show(share); };
  return simulate(*model_, options);
}

}  // namespace splitsim
