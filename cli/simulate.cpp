#include "cli/simulate.h"

#include <atomic>
#include <deque>
#include <utility>

#include "analysis/recorder.h"
#include "sim/base/workers.h"
#include "sim/cluster.h"
#include "workloads/flow/template_stream.h"
#include "workloads/replay/replay.h"

namespace splitsim {
namespace {

// Each replayed run has its own budget of sampled keys, so this bounds the memory of all together.
constexpr int kMostReplaysAtOnce = 8;
// Below this, sharing the servers among threads costs more than it saves.
constexpr std::size_t kRegionsPerThread = 500;

RunResult simulate_one(const Model& model, std::uint64_t seed, int threads,
                       SamplerOptions sampling) {
  const Scenario& scenario = model.scenario;
  ClusterSpec spec = model.cluster;
  spec.seed = seed;
  std::deque<TemplateStream> streams;
  for (const FlowModel& flow : model.flows) {
    streams.emplace_back(
        flow.spec->shape, flow.spec->value_size, spec.settings.heap_layout, flow.pace,
        KeySpace(flow.keys.parts(seed), flow.pace, spec.clock.epoch_time), flow.spec->key.text);
  }
  SampleBudget budget;
  Recorder recorder(std::move(sampling),
                    {scenario.analysis.storm_window, scenario.analysis.storm_splits},
                    static_cast<int>(scenario.tables.size()));
  Cluster cluster(spec, recorder, threads);

  for (const TableModel& table : model.tables) cluster.add_table(table.definition);
  for (const Stream& stream : streams) cluster.add_stream(stream);
  for (int table = 0; table < std::ssize(model.tables); ++table)
    cluster.create_regions(table, model.tables[table].split_keys);
  std::deque<Replay> replays;
  for (const WorkloadSpec& workload : scenario.workloads) {
    if (workload.trace)
      cluster.add_rows(replays.emplace_back(workload, scenario.duration, cluster, budget));
  }
  recorder.sampler().start(cluster);

  cluster.run(scenario.duration);
  RunResult result = recorder.conclude(cluster);
  for (Replay& replay : replays) {
    if (auto remark = replay.remark()) result.warnings.push_back(std::move(*remark));
  }
  return result;
}

int threads_within_run(const Model& model, int most) {
  std::size_t regions = 0;
  for (const TableModel& table : model.tables) regions += table.split_keys.size() + 1;
  return std::max(
      1, std::min({most, model.scenario.servers, static_cast<int>(regions / kRegionsPerThread)}));
}

}  // namespace

Study simulate(const Model& model, const RunOptions& options) {
  const Scenario& scenario = model.scenario;
  const bool replays = model.flows.size() < scenario.workloads.size();
  const int at_once =
      std::min({options.jobs, options.runs, replays ? kMostReplaysAtOnce : options.jobs});
  const int threads = replays ? 1 : threads_within_run(model, options.jobs / at_once);

  Study study{scenario.name,  scenario.duration, scenario.analysis.storm_window,
              model.settings, model.warnings,    std::vector<RunResult>(options.runs)};
  std::atomic<double> done = 0;
  Workers(at_once).for_each(study.runs.size(), [&](std::size_t run) {
    SamplerOptions sampling{scenario.analysis.sample_interval, scenario.duration,
                            options.keeps_server_series};
    if (options.on_progress && scenario.duration > 0) {
      sampling.on_progress = [&, last = Time{0}](Time now) mutable {
        options.on_progress(done += to_seconds(now - std::exchange(last, now)) /
                                    to_seconds(scenario.duration) / options.runs);
      };
    }
    study.runs[run] = simulate_one(model, options.first_seed + run, threads, std::move(sampling));
  });
  return study;
}

}  // namespace splitsim
