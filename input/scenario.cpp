#include "input/scenario.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "input/limits.h"
#include "input/scenario_sections.h"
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
      section.value("heap", "31GB", "Each server's maximum heap.").size(16 * kMegabyte);
  scenario.jvm.version = static_cast<int>(
      section
          .value("java", "17",
                 "The Java version, which changes a cell's heap bytes from 32 GB of heap on.")
          .integer(6, 99));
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

Hardware read_hardware(Section section) {
  const Hardware hardware{
      .flush_rate =
          section.value("flush_rate", "100MB/s", "File bytes that one flush writes.").byte_rate(),
      .flush_overhead =
          section.value("flush_overhead", "20ms", "Added for each file that a flush writes.")
              .duration(),
      .compaction_rate =
          section
              .value("compaction_rate", "150MB/s",
                     "File bytes that one compaction writes, before HBase's throttle.")
              .byte_rate(),
      .compaction_overhead =
          section.value("compaction_overhead", "20ms", "Added for each compaction.").duration(),
      .disk_rate =
          section.value("disk_rate", "400MB/s", "A server's flushes and compactions together.")
              .byte_rate(),
      .split_time = section
                        .value("split_time", "1s",
                               "From the end of the parent's last flush to the daughters' open.")
                        .duration(),
      .move_time = section.value("move_time", "500ms", "Likewise for a move.").duration(),
      .load_time = section.value("load_time", "1s", "The bulk loader's start-up.").duration(),
  };
  section.finish();
  return hardware;
}

AnalysisSpec read_analysis(Section section, const Scenario& scenario) {
  constexpr Time kMostSamples = 1'000'000;
  const Time window =
      section.value("storm_window", "10min", "The window in which splits are counted.")
          .duration(kMillisecond);
  const auto splits = section.optional(
      "storm_splits",
      "Splits in one window that make a storm. Default: half the servers, at least 4.");
  const auto interval =
      section.optional("sample_interval",
                       "Between samples of load. Default: a 500th of the run, at most 15 minutes.");
  const std::string events =
      section.value("events", "main", "`all` adds each flush and compaction to the events.")
          .word({"main", "all"});
  section.finish();
  return {
      .storm_window = window,
      .storm_splits = splits ? static_cast<int>(splits->integer(1, limits::kRegions))
                             : std::max(4, (scenario.servers + 1) / 2),
      .sample_interval =
          interval ? interval->duration(std::max(kMillisecond, scenario.duration / kMostSamples))
                   : std::clamp(scenario.duration / 500, kBatchPeriod, 15 * kMinute),
      .reports_all_work = events == "all",
  };
}

AssertionSpec read_assertion(Section& section, const Scenario& scenario) {
  const auto definition = [](const std::optional<Value>& value) {
    return value ? std::optional(Definition{value->text(), value->origin()}) : std::nullopt;
  };
  section.optional("name", "Lets `--set` address it.");
  const Value metric = section.required("metric", "A figure of the summary.");
  const auto table =
      section.optional("table", "Take it from this table's summary. Default: the cluster's.");
  AssertionSpec assertion{
      *definition(metric), table ? table_named(*table, scenario) : -1,
      definition(section.optional(
          "min", R"(The least allowed: a number, or text such as `"5GB"`, `"2h"` or `"40%"`.)")),
      definition(section.optional("max", "The most allowed.")),
      section.value("quantile", "1", "The share of the runs that must keep the limits.")
          .number(0, 1)};
  section.finish();
  if (!assertion.min && !assertion.max)
    throw InputError(section.origin(), "the assertion needs a min or a max");
  return assertion;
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

Scenario read_document(Node root, const std::string& path, Reading& reading) {
  Section top(std::move(root), "", reading);
  Scenario scenario{.name = std::filesystem::path(path).filename().string()};
  scenario.duration = top.required("duration", "How long to simulate.").duration();
  scenario.seed =
      static_cast<std::uint64_t>(top.value("seed", "1", "Seeds every random choice.")
                                     .integer(0, std::numeric_limits<std::int64_t>::max()));
  read_clock(top, scenario);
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
  top.finish();

  read_cluster(std::move(cluster), scenario, reading);
  scenario.hardware = read_hardware(std::move(hardware));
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
  scenario.files = reading.files;
  scenario.warnings = reading.warnings;
  return scenario;
}

}  // namespace

Scenario parse_scenario(std::string_view toml, const std::string& path,
                        const std::vector<std::string>& overrides) {
  Node root = parse_document(toml, path);
  for (const std::string& assignment : overrides) apply_override(root, assignment);
  Reading reading{.folder = std::filesystem::path(path).parent_path().string(), .files = {{path}}};
  return read_document(std::move(root), path, reading);
}

Scenario read_scenario(const std::string& path, const std::vector<std::string>& overrides) {
  return parse_scenario(read_text({path}, limits::kSettingsFileBytes), path, overrides);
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
  read_document(parse_document(kWithEverySection, ""), "", reading);
  return reading.declarations;
}

}  // namespace splitsim
