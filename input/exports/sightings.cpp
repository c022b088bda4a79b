#include "input/exports/sightings.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace splitsim {
namespace {

// The mean rank of each untimed snapshot's counters among those of its kind.
std::map<const Snapshot*, double> counter_ranks(const Exports& exports) {
  using Reading = std::tuple<RegionId, SnapshotKind, double, const Snapshot*>;
  std::vector<Reading> readings;
  for (const Snapshot& snapshot : exports.snapshots) {
    for (const SeenRegion& region : snapshot.regions) {
      if (!snapshot.taken && region.writes)
        readings.emplace_back(region.name.id, snapshot.kind, *region.writes, &snapshot);
    }
  }
  std::ranges::sort(readings);
  std::map<const Snapshot*, double> ranks;
  double rank = 0;
  for (std::size_t i = 1; i < readings.size(); ++i) {
    const auto& [id, kind, writes, snapshot] = readings[i];
    const auto& [last_id, last_kind, last_writes, last_snapshot] = readings[i - 1];
    rank = id != last_id || kind != last_kind ? 0 : rank + (writes > last_writes ? 1 : 0);
    ranks[snapshot] += rank / static_cast<double>(snapshot->regions.size());
  }
  return ranks;
}

}  // namespace

bool may_be_simultaneous(const Snapshot& one, const Snapshot& other) {
  return !one.taken || !other.taken ||
         std::abs(one.taken->since_epoch - other.taken->since_epoch) <= 10 * kMinute;
}

Sightings::Sightings(const Exports& exports) {
  auto ranks = counter_ranks(exports);
  std::vector<std::tuple<Time, SnapshotKind, Time, double, const Snapshot*>> order;
  for (const Snapshot& snapshot : exports.snapshots) {
    Time newest = snapshot.newest_change;
    for (const SeenRegion& region : snapshot.regions)
      newest = std::max(newest, region.name.created);
    order.emplace_back(snapshot.taken ? snapshot.taken->since_epoch : kNever, snapshot.kind, newest,
                       ranks[&snapshot], &snapshot);
  }
  std::ranges::sort(order);
  for (const auto& entry : order) snapshots_.push_back(std::get<const Snapshot*>(entry));
  index();
}

void Sightings::index() {
  for (const Snapshot* snapshot : snapshots_) {
    for (const SeenRegion& region : snapshot->regions)
      by_region_[region.name.id].push_back({snapshot, &region});
  }
}

std::span<const Sighting> Sightings::of(RegionId region) const {
  const auto found = by_region_.find(region);
  return found == by_region_.end() ? std::span<const Sighting>() : found->second;
}

const RegionName* Sightings::name_of(RegionId region) const {
  for (const Sighting& sighting : of(region)) {
    if (sighting.snapshot->has_keys()) return &sighting.region->name;
  }
  return nullptr;
}

}  // namespace splitsim
