#include "cli/running/simulate.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>

#include "analysis/recording/recorder.h"
#include "cli/running/runner.h"
#include "policies/balancer/balancer.h"
#include "policies/managed_splitter.h"
#include "sim/cluster.h"
#include "workloads/flow/template_stream.h"
#include "workloads/replay/replay.h"
#include "workloads/stored/existing_regions.h"

namespace splitsim {
namespace {

// Below this, sharing the servers among threads costs more than it saves.
constexpr std::size_t kRegionsPerThread = 500;
// More would wait for the one that reads.
constexpr int kThreadsForRows = 4;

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

int threads_within_run(const Model& model, int most) {
  std::size_t regions = 0;
  for (const TableModel& table : model.tables) regions += table.split_keys.size() + 1;
  for (const TableSpec& table : model.scenario.tables) regions += table.regions.size();
  const int for_servers =
      std::min(model.scenario.servers, static_cast<int>(regions / kRegionsPerThread));
  return std::clamp(std::max(for_servers, model.replays() ? kThreadsForRows : 1), 1, most);
}

RecorderOptions recorder_options(const Model& model, const RunRequest& request) {
  const AnalysisSpec& analysis = model.scenario.analysis;
  RecorderOptions options{.sampling = {analysis.sample_interval,
                                       model.scenario.duration,
                                       request.keeps_server_series,
                                       {},
                                       request.on_progress},
                          .storm_rules = {analysis.storm_window, analysis.storm_splits},
                          .keeps_key_maps = request.keeps_key_maps,
                          .keeps_data_profiles = request.keeps_data_profiles};
  if (request.keeps_checkpoints) options.sampling.checkpointed_scopes = {-1};
  // Every command stops at the periods, so that a seed gives the same run in each.
  for (const Assertion& assertion : model.assertions) {
    options.periods.push_back(assertion.period);
    if (request.keeps_checkpoints) options.sampling.checkpointed_scopes.insert(assertion.table);
  }
  return options;
}

}  // namespace

RunResult simulate_run(const Model& model, const RunRequest& request) {
  const Scenario& scenario = model.scenario;
  ClusterSpec spec = model.cluster;
  spec.seed = request.seed;
  spec.followed_key = request.followed_key;
  // The cluster's files point into these three.
  const std::deque<TemplateStream> streams = make_streams(model, spec);
  const std::vector<std::unique_ptr<Actor>> actors = make_actors(model);
  SampleBudget budget;
  Recorder recorder(recorder_options(model, request), static_cast<int>(scenario.tables.size()));
  Cluster cluster(spec, recorder, threads_within_run(model, request.threads));
  cluster.master().switches() = {.balancer = scenario.balancer, .normalizer = scenario.normalizer};
  create_tables(cluster, model, streams);
  std::deque<Replay> replays;
  for (const WorkloadSpec& workload : scenario.workloads) {
    if (workload.trace)
      cluster.add_rows(replays.emplace_back(workload, scenario.duration, cluster, budget));
  }
  recorder.start(cluster);
  if (request.probe != nullptr) request.probe->start(cluster);
  for (const auto& actor : actors) actor->start(cluster);

  cluster.run(std::min(scenario.duration, request.stop_at));
  RunResult result = recorder.conclude(cluster);
  for (Replay& replay : replays)
    std::ranges::move(replay.warnings(), std::back_inserter(result.warnings));
  return result;
}

Study simulate(const Model& model, const RunOptions& options) {
  std::deque<Trial> trials;
  trials.emplace_back(TrialSpec{.make_model = borrowed(model),
                                .first_seed = options.first_seed,
                                .runs = options.runs,
                                .whole_runs = options.runs,
                                .probe = options.probe});
  run_trials(trials, options.jobs);
  return std::move(trials[0].study());
}

}  // namespace splitsim
