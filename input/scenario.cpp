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
  const Value version = section.value("hbase_version", "2.6", "The release whose rules apply.");
  if (version.text() != "2.6" && !version.text().starts_with("2.6."))
    version.reject("only 2.6 is modelled");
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

Scenario read_document(Node root, const std::string& path, Reading& reading) {
  for (const char* name : {"bulk_load", "action", "assert"}) {
    if (const Node* node = root.find(name))
      throw InputError(node->origin, fmt::format("[[{}]] is not supported yet", name));
  }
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
  Section analysis = top.section("analysis");
  top.finish();

  read_cluster(std::move(cluster), scenario, reading);
  scenario.hardware = read_hardware(std::move(hardware));
  for (auto& [name, definition] : settings ? settings->properties() : Properties())
    scenario.site[name] = definition;
  if (tables.empty()) throw InputError(top.origin(), "the scenario has no [[table]]");
  for (Section& table : tables) scenario.tables.push_back(read_table(table, scenario, reading));
  for (Section& workload : workloads)
    scenario.workloads.push_back(read_workload(workload, scenario, reading));
  scenario.analysis = read_analysis(std::move(analysis), scenario);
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
    table = [{ name = "t", families = [{ name = "d" }], presplit = { algorithm = "hex", regions = 2 } }]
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
