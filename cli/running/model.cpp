#include "cli/running/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cli/running/setting_warnings.h"
#include "input/key_file.h"
#include "input/limits.h"
#include "input/text/quantity.h"
#include "policies/presplit.h"
#include "policies/quantiles.h"
#include "policies/split_policies.h"
#include "policies/split_restriction.h"
#include "workloads/rate.h"
#include "workloads/stored/existing_regions.h"

namespace splitsim {
namespace {

TableDefinition define_table(const TableDescriptor& descriptor, const SettingReader& reader) {
  TableDefinition table{.name = descriptor.name,
                        .settings = read_table_settings(reader, descriptor.families)};
  table.make_policy = configure_split_policy(reader, table.settings);
  table.restrict_key = configure_split_restriction(reader);
  return table;
}

TableDefinition define_system_table(const std::string& name) {
  std::vector<EffectiveSetting> unused;
  const Properties none;
  TableDefinition table =
      define_table({name, {}, {{"info"}}}, SettingReader(none, unused).within(none, name));
  table.is_system = true;
  return table;
}

std::vector<Key> split_keys_of(const TableSpec& table, std::vector<std::string>& warnings) {
  if (!table.presplit) return table.split_keys;
  const PresplitSpec& spec = *table.presplit;
  if (spec.keys)
    return KeyWeights(read_all_weighted_keys(*spec.keys, spec.escaped, warnings, spec.salt))
        .quantiles(spec.regions);
  return presplit({spec.algorithm, spec.regions, spec.first, spec.last, spec.origin});
}

void apply(const TableDescriptor& changes, TableDescriptor& table) {
  for (const auto& [name, definition] : changes.attributes) table.attributes[name] = definition;
  for (const FamilyDescriptor& change : changes.families) {
    FamilyDescriptor& family =
        *std::ranges::find(table.families, change.name, &FamilyDescriptor::name);
    for (const auto& [name, definition] : change.values) family.values[name] = definition;
    if (change.compression_ratio) family.compression_ratio = change.compression_ratio;
  }
}

std::optional<double> limit_of(const std::optional<Definition>& limit, Unit unit) {
  if (!limit) return std::nullopt;
  const std::string& text = limit->value;
  auto number = unit == Unit::kBytes ? parse_size(text) : parse_share(text);
  if (const auto time = parse_duration(text); time && unit == Unit::kSeconds)
    number = to_seconds(*time);
  if (!number)
    throw InputError(limit->origin,
                     fmt::format("the limit {} does not fit this figure", in_quotes(text)));
  return number;
}

Assertion assertion_of(const AssertionSpec& spec, const Scenario& scenario) {
  const Figure& figure = figure_named(spec.metric);
  return {&figure,
          spec.table,
          limit_of(spec.min, figure.unit),
          limit_of(spec.max, figure.unit),
          spec.quantile,
          {spec.from, spec.to < scenario.duration ? spec.to : kNever},
          spec.table < 0 ? "" : scenario.tables[spec.table].descriptor.name};
}

}  // namespace

Model::Model(Scenario from)
    : scenario(std::move(from)),
      warnings(scenario.warnings),
      cluster{.servers = scenario.servers,
              .settings = read_server_settings(site(), scenario.jvm),
              .hardware = scenario.hardware,
              .clock = scenario.clock,
              .uptime = scenario.uptime,
              .reports_all_work = scenario.analysis.reports_all_work},
      balancer(read_balancer_settings(site())),
      normalizer(read_normalizer_settings(site())),
      loader(read_loader_settings(site())) {
  for (const TableSpec& table : scenario.tables)
    tables.push_back({&define(table.descriptor, static_cast<int>(tables.size())),
                      split_keys_of(table, warnings)});
  for (const char* name : {"hbase:meta", "hbase:namespace"})
    tables.push_back({&definitions.emplace_back(define_system_table(name)), {}});
  add_actions();
  for (const WorkloadSpec& workload : scenario.workloads) {
    if (!workload.trace) add_flow(workload);
  }
  for (const BulkLoadSpec& load : scenario.loads) add_load(load);
  for (const AssertionSpec& spec : scenario.assertions)
    assertions.push_back(assertion_of(spec, scenario));
  std::ranges::move(setting_warnings(scenario, settings, modelled_settings()),
                    std::back_inserter(warnings));
  warn_of_tables();
}

SettingReader Model::site() { return {scenario.site, settings, scenario.version}; }

const TableDefinition& Model::define(const TableDescriptor& descriptor, int table) {
  const SettingReader reader = site().within(descriptor.attributes, descriptor.name);
  TableDefinition& definition = definitions.emplace_back(define_table(descriptor, reader));
  for (const SplitterSpec& splitter : scenario.splitters) {
    if (std::ranges::count(splitter.tables, table) == 0) continue;
    // The splitter sees whole megabytes.
    definition.splitter_limit = static_cast<std::int64_t>(splitter.threshold) | (kMegabyte - 1);
    definition.splitter_stops = splitter.until;
  }
  if (const NormalizerRules rules = read_normalizer_rules(reader); rules.enabled)
    normalizer.rules.emplace(&definition, rules);
  return definition;
}

// The effective settings that are kept are those of time 0.
void Model::add_actions() {
  const std::size_t settings_at_start = settings.size();
  std::map<int, TableDescriptor> altered;
  for (const ActionSpec& action : scenario.actions) {
    actions.push_back({&action});
    if (action.kind != ActionKind::kAlter) continue;
    TableDescriptor& descriptor =
        altered.try_emplace(action.table, scenario.tables[action.table].descriptor).first->second;
    TableDescriptor changed = descriptor;
    apply(action.changes, changed);
    try {
      actions.back().altered = &define(changed, action.table);
      descriptor = std::move(changed);
    } catch (const RefusedTable& refusal) {
      actions.back().refusal = refusal.what();
    }
  }
  settings.resize(settings_at_start);
}

void Model::add_flow(const WorkloadSpec& workload) {
  KeyTemplate keys = workload.follow
                         ? KeyTemplate(following_parts(
                               scenario.tables[workload.shape.table].regions, *workload.follow))
                         : KeyTemplate(workload.key, scenario.files, warnings);
  const FlowModel& flow = flows.emplace_back(
      FlowModel{&workload, std::move(keys),
                std::make_shared<Pace>(make_pace(
                    workload.rate, std::min(workload.stop, scenario.duration), scenario.clock))});
  const std::string place = workload.origin.short_text();
  const std::size_t digits = flow.keys.sequence_width();
  if (digits > 0 && flow.pace->total() > std::pow(10.0, static_cast<double>(digits))) {
    warnings.push_back(
        fmt::format("{}: {} outgrow {{seq:{}}}, so it was widened to keep the keys ascending",
                    place, counted(flow.pace->total(), "write"), digits));
  }
  if (flow.pace->total() == 0 && scenario.duration > 0)
    warnings.push_back(place + ": this workload makes no writes within the run");
}

void Model::add_load(const BulkLoadSpec& spec) {
  constexpr double kMostFiles = 5e6;
  const auto site_maximum = static_cast<double>(site().int64(kMaxFileSize, 1));
  settings.pop_back();
  LoadModel& load = loads.emplace_back(
      LoadModel{.spec = &spec, .file_size = spec.file_size.value_or(site_maximum)});
  if (spec.key) load.key_template.emplace(*spec.key, scenario.files, warnings);
  if (spec.keys || spec.input)
    load.real_rows = read_job_rows(spec, scenario.tables[spec.shape.table].descriptor, warnings);
  const HFileFormat& format =
      tables[spec.shape.table].definition->settings.families[spec.shape.family].format;
  if (load.rows(format) * std::min(1.0, load.row().data_bytes / load.file_size) > kMostFiles) {
    throw InputError(spec.origin,
                     fmt::format("a bulk load may have at most {} files", print_count(kMostFiles)));
  }
  if (std::ranges::any_of(spec.files, [](const PreparedFile& file) { return !file.keys; })) {
    warnings.push_back(spec.origin.short_text() +
                       ": the listing has no keys, so its files were dealt to the regions in their "
                       "order, with keys spread evenly");
  }
  for (const LoadModel& other : loads) {
    const BulkLoadSpec& earlier = *other.spec;
    const bool same_keys =
        (spec.key && earlier.key && spec.key->text == earlier.key->text) ||
        (spec.keys && earlier.keys && spec.keys->path == earlier.keys->path) ||
        (spec.input && earlier.input && spec.input->identity() == earlier.input->identity());
    if (&other != &load && same_keys && earlier.salt == spec.salt &&
        earlier.shape.table == spec.shape.table && earlier.shape.family == spec.shape.family)
      load.earlier_alike.push_back(&other);
  }
}

const FlowModel* Model::flow_shaping(int table) const {
  const FlowModel* busiest = nullptr;
  for (const FlowModel& flow : flows) {
    if (flow.spec->shape.table != table || flow.spec->follow || flow.pace->total() == 0) continue;
    if (busiest == nullptr || flow.pace->total() > busiest->pace->total()) busiest = &flow;
  }
  // A counter starts anew with the run, and says nothing of where earlier keys lie.
  return busiest != nullptr &&
                 !KeySpace(busiest->keys.parts(0), busiest->pace, 0).is_ordered_by_counter()
             ? busiest
             : nullptr;
}

void Model::warn_of_tables() {
  for (int table = 0; table < std::ssize(scenario.tables); ++table) {
    const TableSpec& spec = scenario.tables[table];
    if (spec.regions.empty() || flow_shaping(table) != nullptr || scenario.duration == 0) continue;
    warnings.push_back(fmt::format(
        "{}: the keys inside the regions of {} are unknown, so they were spread evenly over {}, as "
        "the boundaries suggest",
        spec.origin.short_text(), spec.descriptor.name, alphabet_of(spec.regions).name));
  }
}

std::vector<EffectiveSetting> modelled_settings() {
  std::vector<EffectiveSetting> settings;
  const Properties none;
  const SettingReader site(none, settings);
  read_server_settings(site, {});
  read_balancer_settings(site);
  read_normalizer_settings(site);
  read_loader_settings(site);
  const SettingReader reader = site.within(none, "TABLE");
  const TableDefinition table = define_table({"TABLE", {}, {{"FAMILY"}}}, reader);
  for (const PolicyEntry* policy : all_policies()) policy->configure({reader, table.settings, ""});
  read_normalizer_rules(reader);
  return settings;
}

}  // namespace splitsim
