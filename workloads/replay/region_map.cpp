#include "workloads/replay/region_map.h"

#include <algorithm>
#include <array>

#include "sim/base/prefetch.h"
#include "sim/cluster.h"

namespace splitsim {

RegionMap::RegionMap(Cluster& cluster, std::optional<int> table)
    : regions_(cluster.tables().size()), departures_(cluster.departures()) {
  for (int index = 0; index < std::ssize(regions_); ++index) {
    if (index == table.value_or(index)) regions_[index] = cluster.regions_of(index);
    count_ += regions_[index].size();
  }
}

// It reads only what never changes in a region.
void RegionMap::finish() {
  for (const std::vector<Region*>& regions : regions_) {
    std::vector<Place> places;
    std::vector<std::string_view> boundaries;
    for (Region* region : regions) {
      if (!places.empty()) boundaries.emplace_back(region->range().start);
      places.push_back({region, region->tabs.data(),
                        static_cast<std::uint16_t>(region->range().shared_prefix()),
                        static_cast<std::uint8_t>(lane_of_server(region->server->index()))});
    }
    tables_.push_back({std::move(places), KeyRouter(std::move(boundaries))});
  }
}

void RegionMap::route(RoutedBlock& block) {
  std::call_once(finished_, &RegionMap::finish, this);
  block.departures = departures_;
  for (RoutedBlock::Lane& lane : block.lanes) {
    // Under ascending keys, each lane in its turn has all of a block's rows.
    if (lane.rows.capacity() > 4 * lane.rows.size() + 1024) lane.rows = std::vector<RoutedRow>();
    lane.rows.clear();
    lane.sent = 0;
  }
  const std::span<const TraceRow> rows = block.source->live();
  constexpr std::size_t kRowsAhead = 4;  // of a lane's end
  std::array<std::string_view, KeyRouter::kBatch> keys;
  std::array<std::uint32_t, KeyRouter::kBatch> ranges;
  for (std::size_t first = 0, count = 0; first < rows.size(); first += count) {
    const std::uint16_t table = rows[first].table;
    const std::size_t most = std::min(keys.size(), rows.size() - first);
    for (count = 0; count < most && rows[first + count].table == table; ++count) {
      keys[count] = rows[first + count].key();
      const auto later = [&](std::size_t batches) {
        return &rows[std::min(first + count + batches * keys.size(), rows.size() - 1)];
      };
      prefetch(later(1)->key_data);
      prefetch(later(4));
    }
    const TableMap& map = tables_[table];
    map.router.find(std::span(keys).first(count), ranges);
    for (std::size_t i = 0; i < count; ++i) prefetch(&map.places[ranges[i]].lane);
    for (std::size_t i = 0; i < count; ++i) {
      const Place& place = map.places[ranges[i]];
      const RoutedRow& routed = block.lanes[place.lane].rows.emplace_back(
          rows[first + i], place.region, place.tabs, place.shared_prefix, first + i);
      prefetch(&routed + kRowsAhead);
    }
  }
}

bool follow_heirs(RoutedRow& row) {
  if (row.region->state != RegionState::kReplaced) return false;
  Region& heir = row.region->heir_of(row.key());
  row = {row, &heir, heir.tabs.data(), heir.range().shared_prefix(), row.index};
  return true;
}

}  // namespace splitsim
