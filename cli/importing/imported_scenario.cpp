#include "cli/importing/imported_scenario.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/importing/imported_settings.h"
#include "cli/importing/imported_text.h"
#include "input/limits.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

std::string time_text(const Stamp& stamp) {
  const Time offset = stamp.utc_offset.value_or(0);
  const Time minutes = std::abs(offset) / kMinute;
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}{}{:02}:{:02}",
                     fmt::gmtime((stamp.since_epoch + offset) / kSecond), offset < 0 ? '-' : '+',
                     minutes / 60, minutes % 60);
}

std::string cluster_text(const ImportedScenario& scenario) {
  const ImportedCluster& cluster = scenario.cluster;
  std::string text = "\n[cluster]\n";
  for (std::size_t i = 0; i < cluster.servers.size(); ++i)
    text += comment(fmt::format("Server {} is {}", i, cluster.servers[i]));
  if (!cluster.knows_all_servers)
    text += assumed(
        "there are no servers but those that hold these regions; status 'detailed' would tell");
  text += fmt::format("servers = {}\n", std::max<std::size_t>(1, cluster.servers.size()));
  text += cluster.heap ? fmt::format("heap = \"{:.0f}MB\"\n", *cluster.heap / kMegabyte)
                       : assumed("the default heap; status 'detailed' would tell");
  if (scenario.java) text += fmt::format("java = {}\n", *scenario.java);
  text += explained("Version", scenario.version_basis);
  text += fmt::format("hbase_version = \"{}\"\n", scenario.version.text());
  for (const char* name : {"balancer", "normalizer"}) {
    const auto found = scenario.switches.find(name);
    text += found != scenario.switches.end()
                ? fmt::format("{} = {}\n", name, found->second)
                : assumed(fmt::format("the {0} is on; the shell's {0}_enabled would tell", name));
  }
  return text;
}

std::string switches_text(const ImportedScenario& scenario) {
  std::string text;
  for (const std::string name : {"split", "merge"}) {
    const auto found = scenario.switches.find(name);
    if (found == scenario.switches.end()) {
      text += assumed("the " + name + " switch is on; the shell's splitormerge_enabled would tell");
    } else if (!found->second && scenario.version.has_switches()) {
      text += fmt::format("[[action]]\nat = \"0s\"\ndo = \"{}_switch\"\non = false\n", name);
    }
  }
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

ImportedScenario::ImportedScenario(const Exports& exports)
    : cluster(join_exports(exports)), has_site(!exports.settings.empty()) {
  const auto release = exports.fact("version");
  if (const auto known = parse_version(release.value_or("none"))) {
    version = *known;
  } else {
    version_basis = {release ? "the rules of 2.6, as the cluster's release is not modelled"
                             : "the release is 2.6; status 'detailed' would tell",
                     true};
  }
  site = import_settings(exports, version, cluster);
  java = to_integer(exports.fact("java").value_or(""));
  if (java < limits::kOldestJava || java > limits::kNewestJava) java.reset();
  for (const char* name : {"balancer", "normalizer", "split", "merge"}) {
    if (const auto state = exports.fact(name)) switches[name] = *state == "true";
  }
  if (!exports.logs.empty()) hardware = calibrate(exports.logs);
}

std::string ImportedScenario::toml() const {
  std::string text = comment(
      "A cluster as its exports show it, by splitsim import. Each line marked ASSUMED "
      "names the export that would replace it.");
  for (const std::string& finding : cluster.findings) text += comment("WARNING: " + finding);
  text += "\nduration = \"7d\"\n";
  text += cluster.time ? "start_time = " + time_text(*cluster.time) + "\n"
                       : assumed("the default start_time; an export with its time would tell");
  if (cluster.time && !cluster.time->utc_offset)
    text += assumed("the cluster's clocks show UTC; a time with a zone would tell");
  text += cluster_text(*this) + "\n";
  text += hardware.empty() ? assumed("the default [hardware]; the servers' logs would tell")
                           : hardware_toml(hardware);
  text += has_site ? "\n[hbase]\n"
                   : assumed("HBase's default settings; hbase-site.xml or /conf would tell");
  for (const auto& [name, definition] : site) text += setting_text(name, definition) + "\n";
  for (const ImportedTable& table : cluster.tables) {
    add_imported_table(table, text);
  }
  return text + switches_text(*this);
}

}  // namespace splitsim
