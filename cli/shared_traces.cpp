#include "cli/shared_traces.h"

#include <filesystem>
#include <fstream>
#include <map>

namespace splitsim {

namespace fs = std::filesystem;

void SharedTraces::copy(Scenario& scenario, bool runs_again) {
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

}  // namespace splitsim
