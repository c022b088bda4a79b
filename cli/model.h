// Joins the folders that do not know each other: from a scenario to something that can run.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/scenario.h"
#include "sim/cluster_spec.h"
#include "sim/pace.h"
#include "sim/settings/setting_reader.h"
#include "sim/table.h"
#include "workloads/flow/key_template.h"

namespace splitsim {

struct TableModel {
  TableDefinition definition;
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

  Scenario scenario;
  std::vector<EffectiveSetting> settings;
  std::vector<std::string> warnings;
  ClusterSpec cluster;
  std::vector<TableModel> tables;  // the user's, and then the system's
  std::vector<FlowModel> flows;
};

// Every HBase setting and attribute that the model reads, with its default.
std::vector<EffectiveSetting> modelled_settings();

}  // namespace splitsim
