// Joins the folders that do not know each other: from a scenario to something that can run.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/decisions/assertion.h"
#include "input/scenario.h"
#include "policies/balancer/balancer_settings.h"
#include "policies/normalizer.h"
#include "policies/operations/operator.h"
#include "sim/cluster_spec.h"
#include "sim/table.h"
#include "workloads/bulk/loader.h"
#include "workloads/flow/key_template.h"

namespace splitsim {

struct TableModel {
  const TableDefinition* definition;
  std::vector<Key> split_keys;
};

struct FlowModel {
  const WorkloadSpec* spec;
  KeyTemplate keys;
  std::shared_ptr<const Pace> pace;
};

// All that the runs of a scenario share. Making it finds every fault that needs no run.
struct Model {
  explicit Model(Scenario from);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  bool replays() const { return flows.size() < scenario.workloads.size(); }
  // The flow whose keys a table's existing data is taken to have, or null.
  const FlowModel* flow_shaping(int table) const;

  Scenario scenario;
  std::vector<EffectiveSetting> settings;
  std::vector<std::string> warnings;
  ClusterSpec cluster;
  BalancerSettings balancer;
  NormalizerSettings normalizer;
  LoaderSettings loader;
  std::deque<TableDefinition> definitions;  // as created, and after each alter
  std::vector<TableModel> tables;           // the user's, and then the system's
  std::vector<FlowModel> flows;
  std::deque<LoadModel> loads;
  std::vector<PlannedAction> actions;
  std::vector<Assertion> assertions;

 private:
  SettingReader site();
  const TableDefinition& define(const TableDescriptor& descriptor, int table);
  void add_actions();
  void add_flow(const WorkloadSpec& workload);
  void add_load(const BulkLoadSpec& spec);
  void warn_of_tables();
};

// Every HBase setting and attribute that the model reads. Only their declarations and scopes count.
std::vector<EffectiveSetting> modelled_settings();

}  // namespace splitsim
