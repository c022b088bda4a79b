#include "cli/importing/observed.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace splitsim {
namespace {

Time start_of(const ImportedCluster& cluster) { return cluster.time.value_or(Stamp()).since_epoch; }

}  // namespace

std::size_t region_holding(const ImportedTable& table, std::string_view key) {
  const auto above = std::ranges::upper_bound(
      table.regions, key, {},
      [](const ImportedRegion& region) -> std::string_view { return region.range.start; });
  return static_cast<std::size_t>(above - table.regions.begin() - 1);
}

Observed::Observed(const ImportedScenario& start, const Exports& earlier, const Exports& later) {
  for (const ImportedTable& table : start.cluster.tables)
    tables.push_back({.splits = std::vector<int>(table.regions.size())});
  if (later.logs.empty() || std::ranges::any_of(later.snapshots, &Snapshot::has_keys)) {
    const ImportedCluster& finish = end.emplace(later).cluster;
    if (!finish.time)
      throw InputError({}, "the time of the later exports is missing; add --time FILE=TIME");
    duration = finish.time->since_epoch - start_of(start.cluster);
    warnings = finish.findings;
    read_exports(start.cluster, finish);
    read_rates(start.cluster, earlier, later);
  } else {
    warnings = later.findings;
  }
  if (!later.logs.empty()) read_logs(start.cluster, later.logs);
  if (duration <= 0)
    throw InputError({}, "what --to names must be later than all the other exports, and is not");
}

// Each new boundary is a split, and each lost one a merge.
void Observed::read_exports(const ImportedCluster& start, const ImportedCluster& finish) {
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const ImportedTable& before = start.tables[i];
    ObservedTable& table = tables[i];
    table.later = finish.find(before.descriptor.name);
    table.exists = table.later != nullptr;
    if (!table.exists) {
      warnings.push_back("left out: the later exports do not have " + before.descriptor.name);
      continue;
    }
    if (before.unsized_regions + table.later->unsized_regions == 0)
      table.bytes.resize(before.regions.size());
    table.merges = static_cast<int>(before.regions.size());
    for (const ImportedRegion& region : table.later->regions) {
      const std::size_t origin = region_holding(before, region.range.start);
      if (before.regions[origin].range.start == region.range.start) {
        --table.merges;
      } else {
        ++table.splits[origin];
      }
      if (!table.bytes.empty()) table.bytes[origin] += region.bytes;
    }
  }
  for (const ImportedTable& table : finish.tables) {
    if (start.find(table.descriptor.name) == nullptr)
      warnings.push_back("left out: the earlier exports do not have " + table.descriptor.name);
  }
}

void Observed::read_rates(const ImportedCluster& start, const Exports& earlier,
                          const Exports& later) {
  Exports both;
  for (const Exports* exports : {&earlier, &later}) {
    std::ranges::copy_if(
        exports->snapshots, std::back_inserter(both.snapshots),
        [](const Snapshot& snapshot) { return snapshot.kind != SnapshotKind::kListing; });
  }
  if (std::ranges::none_of(both.snapshots, &Snapshot::has_keys)) return;
  const ImportedCluster throughout = join_exports(both);
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const ImportedTable* table = throughout.find(start.tables[i].descriptor.name);
    if (table == nullptr) continue;
    double writes = 0;
    double seconds = 0;
    for (const WriteInterval& interval : table->writes.intervals) {
      const double length =
          to_seconds(std::max<Time>(0, interval.to - std::max(interval.from, start_of(start))));
      writes += length * interval.rate;
      seconds += length;
    }
    if (seconds > 0) tables[i].rate = writes / seconds;
  }
}

void Observed::read_logs(const ImportedCluster& start, const std::vector<ServerLog>& logs) {
  const auto zone = utc_offset_of(logs);
  const auto stated = start.time.value_or(Stamp()).utc_offset;
  if (!zone && !stated) warnings.emplace_back("no zone: the logs' clocks are taken to show UTC");
  const Time zero = start_of(start) + zone.value_or(stated.value_or(0));
  if (!end) {
    duration = std::ranges::max_element(logs, {}, &ServerLog::last)->last - zero;
    if (std::ranges::min_element(logs, {}, &ServerLog::first)->first > zero + duration / 10)
      warnings.emplace_back(
          "gap: the logs begin well after the earlier exports, and may lack splits");
    if (splits_in(logs).empty())
      warnings.emplace_back("the logs tell of no split; from HBase 2.0 on, only the Master's does");
  }

  std::unordered_map<RegionId, std::pair<ObservedTable*, std::size_t>> origins;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    for (std::size_t j = 0; j < tables[i].splits.size(); ++j)
      origins[start.tables[i].regions[j].id] = {&tables[i], j};
  }
  for (const LoggedSplit& split : splits_in(logs)) {
    const auto found = origins.find(split.parent);
    if (found == origins.end() || split.end > zero + duration) continue;
    const auto [table, region] = found->second;
    for (const RegionId daughter : split.daughters) origins[daughter] = {table, region};
    if (!table->first_split) table->first_split = std::max<Time>(0, split.end - zero);
    if (!end) ++table->splits[region];
  }
  const auto count = [&](const std::vector<RegionMoment>& moments, int ObservedTable::*counter) {
    for (const RegionMoment& moment : moments) {
      const auto found = origins.find(moment.region);
      if (found != origins.end() && moment.time > zero) ++(found->second.first->*counter);
    }
  };
  for (const ServerLog& log : logs) {
    count(log.bulk_loads, &ObservedTable::bulk_loaded_files);
    if (!end) count(log.merged_away, &ObservedTable::merges);
  }
}

}  // namespace splitsim
