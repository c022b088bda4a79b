#include "input/scenario.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "input/limits.h"
#include "input/sections/scenario_sections.h"
#include "input/site_file.h"

namespace splitsim {
namespace {

void read_clock(Section& top, Scenario& scenario) {
  const auto given = top.optional("start_time",
                                  "The date and zone of time 0, for off-peak hours, daily cycles, "
                                  "`{time}` and traces with dates. Default: 2027-01-01T00:00:00Z.");
  const auto date = DateParser(DateOrder::kUnknown, 0).parse(given ? given->text() : "2027-01-01");
  if (!date || date->ambiguous || date->since_epoch < 0)
    given->reject("expected a date such as 2027-03-01T00:00:00+01:00");
  scenario.clock = {date->since_epoch, date->utc_offset};
  scenario.has_start_time = given.has_value();
}

void read_cluster(Section section, Scenario& scenario, Reading& reading) {
  scenario.servers = static_cast<int>(
      section.required("servers", "The number of RegionServers.").integer(1, limits::kServers));
  scenario.jvm.heap =
      section.value("heap", "31GB", "Each server's maximum heap.").size(limits::kLeastHeap);
  scenario.jvm.version = static_cast<int>(
      section
          .value("java", "17",
                 "The Java version, which changes a cell's heap bytes from 32 GB of heap on.")
          .integer(limits::kOldestJava, limits::kNewestJava));
  const Value version =
      section.value("hbase_version", "2.6",
                    "The release whose defaults and rules apply; see [versions](versions.md).");
  if (!parse_version(version.text()))
    version.reject("expected 0.94, 0.98, 1.0 to 1.7, 1.x, 2.0 to 2.6, or 3.0");
  scenario.version = *parse_version(version.text());
  if (const auto uptime =
          section.optional("uptime",
                           "How long the processes have run at time 0, which sets the phase of "
                           "their chores. Default: up to a day, drawn for each.")) {
    scenario.uptime = uptime->duration();
  }
  if (const auto site = section.optional("site", "An `hbase-site.xml`."))
    scenario.site = read_site_file(site->file(), reading.files);
  scenario.balancer = section.value("balancer", "true", "The cluster's balancer switch.").flag();
  scenario.normalizer = section
                            .value("normalizer", "true",
                                   "The cluster's normalizer switch. A table must opt in as well.")
                            .flag();
  section.finish();
}

void gather_splitters(Section shared_settings, Scenario& scenario) {
  SplitterSpec shared = read_splitter(std::move(shared_settings));
  for (int index = 0; index < std::ssize(scenario.tables); ++index) {
    const TableSpec& table = scenario.tables[index];
    if (table.splitter) scenario.splitters.emplace_back(*table.splitter).tables = {index};
    if (table.shares_splitter) shared.tables.push_back(index);
  }
  if (!shared.tables.empty()) scenario.splitters.push_back(std::move(shared));
}

Scenario read_root(Node root, const std::string& path, Reading& reading) {
  Section top(std::move(root), "", reading);
  Scenario scenario{.name = std::filesystem::path(path).filename().string()};
  scenario.duration = top.required("duration", "How long to simulate.").duration();
  scenario.seed =
      static_cast<std::uint64_t>(top.value("seed", "1", "Seeds every random choice.")
                                     .integer(0, std::numeric_limits<std::int64_t>::max()));
  read_clock(top, scenario);
  if (const auto folder = top.optional(
          "paths_from", "The folder that the scenario's paths are relative to. Default: its own."))
    reading.folder = (std::filesystem::path(reading.folder) / folder->text()).string();
  const auto settings = top.optional(
      "hbase", "A table of HBase settings by their own names. They beat `cluster.site`.");
  Section cluster = top.section("cluster");
  Section hardware = top.section("hardware");
  std::vector<Section> tables = top.sections("table");
  std::vector<Section> workloads = top.sections("workload");
  Section managed = top.section("managed");
  std::vector<Section> loads = top.sections("bulk_load");
  std::vector<Section> actions = top.sections("action");
  Section analysis = top.section("analysis");
  std::vector<Section> assertions = top.sections("assert");
  Section tune = top.section("tune");
  top.finish();

  read_cluster(std::move(cluster), scenario, reading);
  read_hardware(std::move(hardware), scenario);
  for (auto& [name, definition] : settings ? settings->properties() : Properties())
    scenario.site[name] = definition;
  if (tables.empty()) throw InputError(top.origin(), "the scenario has no [[table]]");
  for (Section& table : tables) scenario.tables.push_back(read_table(table, scenario, reading));
  for (Section& workload : workloads)
    scenario.workloads.push_back(read_workload(workload, scenario, reading));
  gather_splitters(std::move(managed), scenario);
  for (Section& load : loads) scenario.loads.push_back(read_bulk_load(load, scenario, reading));
  std::ranges::stable_sort(scenario.loads, {}, &BulkLoadSpec::at);
  for (Section& action : actions)
    scenario.actions.push_back(read_action(action, scenario, reading));
  order_actions(scenario);
  scenario.analysis = read_analysis(std::move(analysis), scenario);
  for (Section& assertion : assertions)
    scenario.assertions.push_back(read_assertion(assertion, scenario));
  scenario.tune = read_tune(std::move(tune), scenario);
  scenario.files = reading.files;
  scenario.warnings = reading.warnings;
  return scenario;
}

Node overridden(std::string_view toml, const std::string& path,
                const std::vector<std::string>& overrides) {
  Node root = parse_document(toml, path);
  for (const std::string& assignment : overrides) apply_override(root, assignment);
  return root;
}

}  // namespace

Scenario scenario_of(Node document, const std::string& path) {
  Reading reading{.folder = std::filesystem::path(path).parent_path().string(), .files = {{path}}};
  return read_root(std::move(document), path, reading);
}

Node read_document(const std::string& path, const std::vector<std::string>& overrides) {
  return overridden(read_text({path}, limits::kSettingsFileBytes), path, overrides);
}

Scenario parse_scenario(std::string_view toml, const std::string& path,
                        const std::vector<std::string>& overrides) {
  return scenario_of(overridden(toml, path, overrides), path);
}

Scenario read_scenario(const std::string& path, const std::vector<std::string>& overrides) {
  return scenario_of(read_document(path, overrides), path);
}

std::vector<KeyDeclaration> scenario_keys() {
  constexpr std::string_view kWithEverySection = R"(
    duration = 1
    cluster.servers = 1
    table = [{ name = "t", families = [{ name = "d" }], presplit = { algorithm = "hex", regions = 2 } },
             { name = "u", regions = [{ start_key = "", files = [{ bytes = 1 }] }] }]
    bulk_load = [{ at = 0, table = "t", files = [{ bytes = 1 }] }]
    action = [{ at = 0, do = "add_server" }]
    assert = [{ metric = "splits", max = 0 }]
    [[workload]]
    table = "t"
    key = "k"
    rate = 1
    value_size = 1
    steps = [{ at = 1, rate = 1 }]
    daily = { peak = 1 }
    burst = { every = 2, length = 1, factor = 1 }
  )";
  Reading reading;
  read_root(parse_document(kWithEverySection, ""), "", reading);
  return reading.declarations;
}

}  // namespace splitsim
