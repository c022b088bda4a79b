#include <algorithm>
#include <fstream>
#include <iostream>
#include <limits>
#include <map>
#include <optional>
#include <thread>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/scratch.h"
#include "cli/simulate.h"
#include "input/limits.h"

namespace splitsim {
namespace {

namespace fs = std::filesystem;

// A pipe can be read only once, so several runs or workloads need a copy of it.
void copy_piped_traces(Scenario& scenario, int runs, std::optional<ScratchFolder>& scratch) {
  std::map<std::string, std::vector<InputFile*>> readers;
  for (WorkloadSpec& workload : scenario.workloads) {
    std::error_code ignored;
    if (workload.trace &&
        (workload.trace->file.path == "-" || fs::is_other(workload.trace->file.path, ignored))) {
      readers[workload.trace->file.path].push_back(&workload.trace->file);
    }
  }
  int copies = 0;
  for (const auto& [path, files] : readers) {
    if (runs == 1 && files.size() == 1) continue;
    if (!scratch) scratch.emplace(fs::temp_directory_path());
    const fs::path copy = scratch->path() / std::to_string(++copies);
    std::ifstream from(path == "-" ? "/dev/stdin" : path, std::ios::binary);
    std::ofstream to(copy, std::ios::binary);
    if (from.peek() != EOF) to << from.rdbuf();
    if (!from.eof() && from.peek() != EOF) to.setstate(std::ios::failbit);
    if (!to.flush())
      throw std::runtime_error("cannot keep a copy of " + files[0]->shown_as + " in " +
                               scratch->path().parent_path().string());
    for (InputFile* file : files) file->path = copy.string();
  }
}

void run(const Arguments& arguments) {
  const std::vector<std::string> operands = arguments.operands();
  if (operands.size() != 1)
    throw InputError({}, "run takes one scenario file; see splitsim run --help");
  const auto seed =
      arguments.integer("seed", 0, std::numeric_limits<std::int64_t>::max() - limits::kRuns);
  RunOptions options{
      .runs = static_cast<int>(arguments.integer("runs", 1, limits::kRuns).value_or(1)),
      .jobs = static_cast<int>(arguments.integer("jobs", 1, 1024)
                                   .value_or(std::max(1U, std::thread::hardware_concurrency()))),
      .keeps_server_series = arguments.has("out"),
  };

  Scenario scenario = read_scenario(operands[0], arguments.all("set"));
  options.first_seed = seed ? static_cast<std::uint64_t>(*seed) : scenario.seed;
  std::optional<ScratchFolder> scratch;
  copy_piped_traces(scenario, options.runs, scratch);
  const Model model(std::move(scenario));
  std::optional<OutputFolder> folder;
  if (const auto path = arguments.text("out"))
    folder.emplace(*path, std::vector<std::string>{"summary.json", "events.csv", "run.h5"},
                   model.scenario.files);

  const Study study = [&] {
    Progress progress;
    options.on_progress = [&progress](double share) { progress.show(share); };
    return simulate(model, options);
  }();
  scratch.reset();

  const std::string json = folder || arguments.has("json") ? to_json(study) : "";
  if (folder) folder->publish({json, to_events_csv(study), to_hdf5(study)});
  print_warnings(all_warnings(study));
  print_result(arguments.has("json") ? json : to_terminal_text(study));
}

}  // namespace

const Command kRunCommand = {
    "run",
    "SCENARIO",
    "Simulate a scenario and say what will happen.",
    {
        {"seed", "N", "Seed the first run with N, in place of the scenario's seed."},
        {"runs", "N", "Make N runs with consecutive seeds, and give medians. Default: 1."},
        {"jobs", "N", "Use at most N cores. It changes no result. Default: all."},
        {"set", "PATH=VALUE",
         "Change a value of the scenario, such as cluster.servers=8 or "
         "table.events.policy=constant, or an HBase setting by its own name. May be repeated."},
        {"json", nullptr, "Print the result as JSON."},
        {"out", "DIR", "Also write summary.json, events.csv and run.h5 in DIR."},
    },
    run};

}  // namespace splitsim
