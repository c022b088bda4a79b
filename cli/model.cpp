#include "cli/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/setting_warnings.h"
#include "input/limits.h"
#include "policies/presplit.h"
#include "policies/split_policies.h"
#include "policies/split_restriction.h"
#include "workloads/rate.h"

namespace splitsim {
namespace {

TableDefinition define_table(const TableDescriptor& descriptor, const SettingReader& site) {
  const SettingReader reader = site.within(descriptor.attributes, descriptor.name);
  TableDefinition table{.name = descriptor.name,
                        .settings = read_table_settings(reader, descriptor.families)};
  table.make_policy = configure_split_policy(reader, table.settings);
  table.restrict_key = configure_split_restriction(reader);
  return table;
}

TableDefinition define_system_table(const std::string& name) {
  std::vector<EffectiveSetting> unused;
  const Properties defaults;
  TableDefinition table = define_table({name, {}, {{"info"}}}, SettingReader(defaults, unused));
  table.is_system = true;
  return table;
}

std::vector<Key> split_keys_of(const TableSpec& table) {
  if (!table.presplit) return table.split_keys;
  const PresplitSpec& spec = *table.presplit;
  return presplit({spec.algorithm, spec.regions, spec.first, spec.last, spec.origin});
}

FlowModel model_flow(const WorkloadSpec& workload, Scenario& scenario,
                     std::vector<std::string>& warnings) {
  FlowModel flow{&workload, KeyTemplate(workload.key, scenario.files, warnings),
                 std::make_shared<Pace>(make_pace(
                     workload.rate, std::min(workload.stop, scenario.duration), scenario.clock))};
  const std::string place = workload.origin.text();
  const std::size_t digits = flow.keys.sequence_width();
  if (digits > 0 && flow.pace->total() > std::pow(10.0, static_cast<double>(digits))) {
    warnings.push_back(
        fmt::format("{}: {} outgrow {{seq:{}}}, so it was widened to keep the keys ascending",
                    place, counted(flow.pace->total(), "write"), digits));
  }
  if (flow.pace->total() == 0 && scenario.duration > 0)
    warnings.push_back(place + ": this workload makes no writes within the run");
  return flow;
}

}  // namespace

Model::Model(Scenario from)
    : scenario(std::move(from)),
      warnings(scenario.warnings),
      cluster{
          .servers = scenario.servers,
          .settings = read_server_settings(SettingReader(scenario.site, settings), scenario.jvm),
          .hardware = scenario.hardware,
          .clock = scenario.clock,
          .uptime = scenario.uptime,
          .reports_all_work = scenario.analysis.reports_all_work} {
  const SettingReader site(scenario.site, settings);
  for (const TableSpec& table : scenario.tables)
    tables.push_back({define_table(table.descriptor, site), split_keys_of(table)});
  for (const char* name : {"hbase:meta", "hbase:namespace"})
    tables.push_back({define_system_table(name), {}});
  for (const WorkloadSpec& workload : scenario.workloads) {
    if (!workload.trace) flows.push_back(model_flow(workload, scenario, warnings));
  }
  std::ranges::move(setting_warnings(scenario, settings, modelled_settings()),
                    std::back_inserter(warnings));
  if (scenario.balancer && scenario.servers > 1) {
    warnings.emplace_back(
        "HBase's balancer is on by default, and is not modelled yet: no region moves in this run. "
        "Set cluster.balancer = false if that is intended");
  }
}

std::vector<EffectiveSetting> modelled_settings() {
  std::vector<EffectiveSetting> settings;
  const Properties none;
  const SettingReader site(none, settings);
  read_server_settings(site, {.heap = 31 * kGigabyte});
  const TableDefinition table = define_table({"TABLE", {}, {{"FAMILY"}}}, site);
  for (const PolicyEntry* policy : kPolicies)
    policy->configure({site.within(none, "TABLE"), table.settings, ""});
  return settings;
}

}  // namespace splitsim
