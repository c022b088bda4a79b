#include "cli/simulate.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <memory>
#include <utility>

#include "analysis/recorder.h"
#include "policies/balancer/balancer.h"
#include "policies/managed_splitter.h"
#include "sim/base/workers.h"
#include "sim/cluster.h"
#include "workloads/flow/template_stream.h"
#include "workloads/replay/replay.h"
#include "workloads/stored/existing_regions.h"

namespace splitsim {
namespace {

// Each replayed run has its own budget of sampled keys, so this bounds the memory of all together.
constexpr int kMostReplaysAtOnce = 8;
// Below this, sharing the servers among threads costs more than it saves.
constexpr std::size_t kRegionsPerThread = 500;

std::deque<TemplateStream> make_streams(const Model& model, const ClusterSpec& spec) {
  std::deque<TemplateStream> streams;
  for (const FlowModel& flow : model.flows) {
    const WorkloadSpec& workload = *flow.spec;
    streams.emplace_back(
        workload.shape, workload.value_size, spec.settings.heap_layout, flow.pace,
        KeySpace(flow.keys.parts(spec.seed), flow.pace, spec.clock.epoch_time, workload.key_size),
        workload.key.text);
  }
  return streams;
}

std::vector<std::unique_ptr<Actor>> make_actors(const Model& model) {
  std::vector<std::unique_ptr<Actor>> actors;
  actors.push_back(make_operator(model.actions));
  for (const LoadModel& load : model.loads) actors.push_back(make_loader(load, model.loader));
  for (const SplitterSpec& splitter : model.scenario.splitters)
    actors.push_back(make_managed_splitter(splitter));
  actors.push_back(make_balancer(model.balancer));
  actors.push_back(make_normalizer(model.normalizer));
  return actors;
}

void adopt_regions(Cluster& cluster, Table& table, const Model& model,
                   const std::deque<TemplateStream>& streams) {
  TableHistory history{
      model.scenario.tables[table.index].regions, table.definition->settings, {}, nullptr, false};
  const FlowModel* shaping = model.flow_shaping(table.index);
  for (std::size_t i = 0; i < streams.size(); ++i) {
    if (streams[i].table() != table.index) continue;
    history.streams.push_back(&streams[i]);
    history.appended |= model.flows[i].spec->follow == Follow::kAppend;
    if (&model.flows[i] == shaping) history.shapes_keys = &streams[i];
  }
  cluster.master().adopt_regions(
      table,
      make_existing_regions(
          history, Random(cluster.spec().seed).fork("history").fork(table.definition->name)));
}

void create_tables(Cluster& cluster, const Model& model,
                   const std::deque<TemplateStream>& streams) {
  std::vector<Table*> tables;
  for (const TableModel& table : model.tables)
    tables.push_back(&cluster.add_table(*table.definition));
  for (const Stream& stream : streams) cluster.add_stream(stream);
  for (Table* table : tables) {
    if (table->definition->is_system || model.scenario.tables[table->index].regions.empty()) {
      cluster.master().create_regions(*table, model.tables[table->index].split_keys);
    } else {
      adopt_regions(cluster, *table, model, streams);
    }
  }
  cluster.master().assume_steady_state();
}

RunResult simulate_one(const Model& model, std::uint64_t seed, int threads, SamplerOptions sampling,
                       Actor* probe) {
  const Scenario& scenario = model.scenario;
  ClusterSpec spec = model.cluster;
  spec.seed = seed;
  // The cluster's files point into these three.
  const std::deque<TemplateStream> streams = make_streams(model, spec);
  const std::vector<std::unique_ptr<Actor>> actors = make_actors(model);
  SampleBudget budget;
  Recorder recorder(std::move(sampling),
                    {scenario.analysis.storm_window, scenario.analysis.storm_splits},
                    static_cast<int>(scenario.tables.size()));

  Cluster cluster(spec, recorder, threads);
  cluster.master().switches() = {.balancer = scenario.balancer, .normalizer = scenario.normalizer};
  create_tables(cluster, model, streams);
  std::deque<Replay> replays;
  for (const WorkloadSpec& workload : scenario.workloads) {
    if (workload.trace)
      cluster.add_rows(replays.emplace_back(workload, scenario.duration, cluster, budget));
  }
  recorder.sampler().start(cluster);
  if (probe != nullptr) probe->start(cluster);
  for (const auto& actor : actors) actor->start(cluster);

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
  for (const TableSpec& table : model.scenario.tables) regions += table.regions.size();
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
                            options.keeps_server_series, options.keeps_work};
    if (options.on_progress && scenario.duration > 0) {
      sampling.on_progress = [&, last = Time{0}](Time now) mutable {
        options.on_progress(done += to_seconds(now - std::exchange(last, now)) /
                                    to_seconds(scenario.duration) / options.runs);
      };
    }
    study.runs[run] = simulate_one(model, options.first_seed + run, threads, std::move(sampling),
                                   run == 0 ? options.probe : nullptr);
  });
  return study;
}

}  // namespace splitsim
