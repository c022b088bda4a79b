#include "cli/study_job.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <map>
#include <thread>

#include "cli/progress.h"
#include "input/limits.h"

namespace splitsim {

namespace fs = std::filesystem;

void PipedTraces::copy(Scenario& scenario, bool runs_again) {
  std::map<std::string, std::vector<InputFile*>> readers;
  for (WorkloadSpec& workload : scenario.workloads) {
    std::error_code ignored;
    if (workload.trace &&
        (workload.trace->file.path == "-" || fs::is_other(workload.trace->file.path, ignored))) {
      readers[workload.trace->file.path].push_back(&workload.trace->file);
    }
  }
  for (const auto& [path, files] : readers) {
    if (!runs_again && files.size() == 1) continue;
    if (!scratch_) scratch_.emplace(fs::temp_directory_path());
    const auto [copy, is_new] =
        copies_.try_emplace(path, scratch_->path() / std::to_string(copies_.size()));
    for (InputFile* file : files) file->path = copy->second;
    if (!is_new) continue;
    std::ifstream from(path == "-" ? "/dev/stdin" : path, std::ios::binary);
    std::ofstream to(copy->second, std::ios::binary);
    if (from.peek() != EOF) to << from.rdbuf();
    if (!to.flush() || from.peek() != EOF)
      throw std::runtime_error("cannot keep a copy of " + files[0]->shown_as + " in " +
                               scratch_->path().parent_path().string());
  }
}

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
