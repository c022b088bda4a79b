#include "input/exports/imported_cluster.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "input/exports/live_regions.h"
#include "input/exports/region_sizes.h"
#include "input/exports/table_writes.h"
#include "input/limits.h"

namespace splitsim {
namespace {

const Snapshot* last_status(const Sightings& sightings) {
  const Snapshot* last = nullptr;
  for (const Snapshot* snapshot : sightings.snapshots()) {
    if (snapshot->kind == SnapshotKind::kStatus) last = snapshot;
  }
  return last;
}

bool has_gone(const std::vector<ImportedRegion>& regions, const Snapshot* status,
              const Sightings& sightings) {
  if (status == nullptr || !status->taken) return false;
  return std::ranges::all_of(regions, [&](const ImportedRegion& region) {
    const auto seen = sightings.of(region.id);
    return std::ranges::all_of(seen, [status](const Sighting& each) {
      return !each.snapshot->has_keys() ||
             (!may_be_simultaneous(*each.snapshot, *status) &&
              each.snapshot->taken->since_epoch < status->taken->since_epoch);
    });
  });
}

std::map<std::string, const SeenTable*> latest_descriptions(const Exports& exports,
                                                            Findings& findings) {
  const auto time = [](const SeenTable* table) {
    return table->taken ? table->taken->since_epoch : kNever;
  };
  const auto same = [](const Properties& one, const Properties& other) {
    return std::ranges::equal(one, other, [](const auto& a, const auto& b) {
      return a.first == b.first && a.second.value == b.second.value;
    });
  };
  std::map<std::string, const SeenTable*> latest;
  for (const SeenTable& table : exports.tables) {
    const SeenTable*& kept = latest[table.descriptor.name];
    if (kept != nullptr && time(kept) == time(&table) &&
        !(same(kept->descriptor.attributes, table.descriptor.attributes) &&
          std::ranges::equal(kept->descriptor.families, table.descriptor.families, same,
                             &FamilyDescriptor::values, &FamilyDescriptor::values))) {
      findings.add("contradiction", [&] {
        return fmt::format("{} and {} describe {} differently; the second is used",
                           kept->origin.text(), table.origin.text(),
                           in_quotes(table.descriptor.name));
      });
    }
    if (kept == nullptr || time(kept) <= time(&table)) kept = &table;
  }
  return latest;
}

// JMX may know only the host.
const ServerName* server_of(const ImportedRegion& region, const Sightings& sightings,
                            Findings& findings) {
  const Sighting* last = nullptr;
  const Sighting* other_kind = nullptr;
  for (const Sighting& sighting : sightings.of(region.id)) {
    if (sighting.region->server.address.find(':') == std::string::npos) continue;
    if (last != nullptr && last->snapshot->kind != sighting.snapshot->kind) other_kind = last;
    last = &sighting;
  }
  if (other_kind != nullptr && other_kind->region->server.address != last->region->server.address &&
      may_be_simultaneous(*other_kind->snapshot, *last->snapshot)) {
    findings.add("contradiction", [&] {
      return fmt::format("{} {} is on {} by {} and on {} by {}; the first is used",
                         last->region->name.table, print_range(region.range),
                         last->region->server.address, last->origin().text(),
                         other_kind->region->server.address, other_kind->origin().text());
    });
  }
  return last == nullptr ? nullptr : &last->region->server;
}

void place_regions(const Sightings& sightings, ImportedCluster& cluster, Findings& findings) {
  std::map<std::string, int> numbers;
  const Snapshot* status = last_status(sightings);
  cluster.knows_all_servers = status != nullptr;
  for (const Snapshot* snapshot : sightings.snapshots()) {
    if (snapshot->heap >= limits::kLeastHeap) cluster.heap = snapshot->heap;
    if (status != nullptr && snapshot != status) continue;
    for (const ServerName& server : snapshot->servers) numbers[server.address];
  }
  std::vector<std::pair<ImportedRegion*, const int*>> placed;
  for (ImportedTable& table : cluster.tables) {
    for (ImportedRegion& region : table.regions) {
      if (const ServerName* server = server_of(region, sightings, findings))
        placed.emplace_back(&region, &numbers[server->address]);
    }
  }
  if (numbers.size() > limits::kServers)
    throw InputError({}, fmt::format("the exports name {} servers, and there may be at most {}",
                                     numbers.size(), limits::kServers));
  for (auto& [address, number] : numbers) {
    number = static_cast<int>(cluster.servers.size());
    cluster.servers.push_back(address);
  }
  for (const auto& [region, number] : placed) region->server = *number;
}

// What exports without keys know of, and those with keys do not.
void report_strangers(const Exports& exports, const Sightings& sightings,
                      const ImportedCluster& cluster, Findings& findings) {
  std::set<std::string> tables;
  for (const SeenTable& table : exports.tables) tables.insert(table.descriptor.name);
  for (const Snapshot& snapshot : exports.snapshots) {
    for (const SeenRegion& region : snapshot.regions) {
      if (snapshot.has_keys()) break;
      const ImportedTable* table = cluster.find(region.name.table);
      if (table == nullptr) tables.insert(region.name.table);
      if (table == nullptr || sightings.name_of(region.name.id) != nullptr ||
          table->regions[0].id == region.name.id)
        continue;
      findings.add("left out", [&] {
        return fmt::format(
            "{}:{}: no export gives the keys of this region of {}, which may be a "
            "split parent",
            snapshot.origin.source, region.line, region.name.table);
      });
    }
  }
  for (const std::string& table : tables) {
    if (is_system_table(table) || cluster.find(table) != nullptr ||
        exports.fact("disabled " + table) == "true")
      continue;
    findings.add("left out", [&] { return "no export gives the regions of " + in_quotes(table); });
  }
}

[[noreturn]] void refuse_without_regions(const Exports& exports, const Findings& findings) {
  std::set<std::string_view> kinds;
  for (const Snapshot& snapshot : exports.snapshots) kinds.insert(name_of(snapshot.kind));
  if (!exports.settings.empty()) kinds.insert("settings");
  if (!exports.tables.empty()) kinds.insert("describe");
  if (!exports.hfiles.empty()) kinds.insert("hbase hfile -m");
  if (!exports.logs.empty()) kinds.insert("a log");
  std::string text = fmt::format(
      "the regions of a user table are missing; add the output of status 'detailed', or of "
      "list_regions, or of scan 'hbase:meta' with hdfs dfs -ls -R\n  found: {}",
      kinds.empty() ? "no export" : fmt::format("{}", fmt::join(kinds, ", ")));
  for (const auto& list : {exports.findings, findings.texts()}) {
    for (const std::string& finding : list) text += "\n  " + finding;
  }
  throw InputError({}, text);
}

std::optional<Stamp> latest_time(const Sightings& sightings) {
  std::optional<Stamp> latest;
  std::optional<Time> zone;
  for (const Snapshot* snapshot : sightings.snapshots()) {
    if (!snapshot->taken) continue;
    latest = snapshot->taken;
    if (latest->utc_offset) zone = latest->utc_offset;
  }
  if (latest) latest->utc_offset = zone;
  return latest;
}

}  // namespace

std::vector<double> ImportedTable::family_shares() const {
  std::vector<double> shares(descriptor.families.size());
  for (const ImportedRegion& region : regions) {
    for (const StoredFile& file : region.listed) shares[file.family] += file.bytes;
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= std::max(1.0, total);
  if (total == 0) shares[0] = 1;
  return shares;
}

double ImportedTable::compression_ratio() const {
  const std::vector<double> shares = family_shares();
  double raw = 0;
  for (std::size_t i = 0; i < shares.size(); ++i)
    raw += shares[i] / descriptor.families[i].compression_ratio.value_or(1);
  return 1 / raw;
}

const ImportedTable* ImportedCluster::find(std::string_view table) const {
  const auto found = std::ranges::lower_bound(
      tables, table, {},
      [](const ImportedTable& each) -> std::string_view { return each.descriptor.name; });
  return found != tables.end() && found->descriptor.name == table ? &*found : nullptr;
}

ImportedCluster join_exports(const Exports& exports) {
  const Sightings sightings(exports);
  Findings findings;
  ImportedCluster cluster{.time = latest_time(sightings), .findings = exports.findings};
  if (cluster.time && !cluster.time->utc_offset)
    cluster.time->utc_offset = utc_offset_of(exports.logs);
  const auto descriptions = latest_descriptions(exports, findings);
  RegionSizes sizes(sightings, findings);
  const Snapshot* status = last_status(sightings);
  std::size_t count = 0;
  for (auto& [name, regions] : live_regions(sightings, findings)) {
    const bool disabled = exports.fact("disabled " + name) == "true";
    if (disabled || has_gone(regions, status, sightings)) {
      std::string text = name + (disabled ? " is disabled" : " is not in the latest status");
      findings.add("left out", [&text] { return text; });
      continue;
    }
    if ((count += regions.size()) > limits::kRegions)
      throw InputError({}, "a cluster may have at most " + counted(limits::kRegions, "region"));
    const auto described = descriptions.find(name);
    const bool is_described = described != descriptions.end();
    sizes.fill(cluster.tables.emplace_back(
        ImportedTable{is_described ? described->second->descriptor : TableDescriptor{name},
                      is_described, std::move(regions)}));
  }
  report_strangers(exports, sightings, cluster, findings);
  if (cluster.tables.empty()) refuse_without_regions(exports, findings);
  place_regions(sightings, cluster, findings);
  infer_writes(exports, sightings, cluster, findings);
  std::ranges::move(findings.texts(), std::back_inserter(cluster.findings));
  return cluster;
}

}  // namespace splitsim
