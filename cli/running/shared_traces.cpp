#include "cli/running/shared_traces.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "input/traces/trace_cache.h"

namespace splitsim {
namespace {

namespace fs = std::filesystem;

// The files that are read after the scenario is, once for each time that they are.
std::vector<InputFile*> later_reads(Scenario& scenario) {
  std::vector<InputFile*> files;
  for (WorkloadSpec& workload : scenario.workloads) {
    if (!workload.trace) continue;
    files.insert(files.end(), workload.trace->playback.passes == 1 ? 1 : 2, &workload.trace->file);
  }
  for (BulkLoadSpec& load : scenario.loads) {
    if (load.keys) files.push_back(&*load.keys);
    if (load.input) files.push_back(&load.input->file);
  }
  for (TableSpec& table : scenario.tables) {
    if (table.presplit && table.presplit->keys) files.push_back(&*table.presplit->keys);
  }
  return files;
}

}  // namespace

std::string SharedTraces::new_path() {
  if (!scratch_) scratch_.emplace(fs::temp_directory_path());
  return scratch_->path() / std::to_string(copies_.size() + caches_.size());
}

void SharedTraces::copy_pipe(InputFile& file) {
  if (!copies_.contains(file.path)) {
    const std::string path = new_path();
    std::ifstream from(file.path == "-" ? "/dev/stdin" : file.path, std::ios::binary);
    std::ofstream to(path, std::ios::binary);
    if (from.peek() != EOF) to << from.rdbuf();
    if (!to.flush() || from.peek() != EOF)
      throw std::runtime_error("cannot keep a copy of " + file.shown_as + " in " +
                               scratch_->path().parent_path().string());
    copies_[file.path] = path;
  }
  file.path = copies_[file.path];
}

void SharedTraces::share_parse(TraceSpec& trace) try {
  if (trace.cache) return;
  const std::string identity = trace.identity();
  if (!caches_.contains(identity)) {
    const std::string path = new_path();
    const auto lock = defer_interrupts();
    caches_[identity] = std::make_shared<TraceCache>(trace, path);
  }
  trace.cache = caches_[identity];
} catch (const std::system_error&) {
  // Without a temporary folder, each run parses for itself.
}

void SharedTraces::copy(Scenario& scenario, bool runs_again) {
  const std::vector<InputFile*> files = later_reads(scenario);
  std::map<std::string, int> reads;
  for (const InputFile* file : files) reads[file->path] += runs_again ? 2 : 1;
  for (InputFile* file : files) {
    if (!file->is_pipe() || reads[file->path] < 2) continue;
    copy_pipe(*file);
    reads[file->path] = 2;
  }
  for (WorkloadSpec& workload : scenario.workloads) {
    if (workload.trace && reads[workload.trace->file.path] > 1) share_parse(*workload.trace);
  }
}

}  // namespace splitsim
