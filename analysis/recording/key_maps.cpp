#include "analysis/recording/key_maps.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/recording/data_profile.h"
#include "sim/cluster.h"

namespace splitsim {
namespace {

constexpr std::size_t kMostTables = 8;
constexpr std::size_t kRows = 160;
constexpr std::size_t kColumns = 240;

// Divides a region into rows with equal shares of its data.
void add_rows_within(KeyMap& map, const Region& region, std::size_t place, std::size_t rows) {
  const Content all = stored_content(region, -1);
  for (std::size_t row = 1; row < rows && !all.empty(); ++row) {
    const double share = static_cast<double>(row) / static_cast<double>(rows);
    Key key = all.row_at(share);
    if (key <= map.row_starts.back() || !region.range().contains(key)) continue;
    map.row_starts.push_back(std::move(key));
    map.row_edges.push_back(static_cast<double>(place) + share);
  }
}

// Sampled rows must fill the cells, or the map is only speckle.
double detail_for(const Table& table, const RowSample& sample) {
  constexpr double kRowsInCell = 25;
  const auto rows =
      static_cast<double>(std::ranges::count(sample.rows(), table.index, &RowSample::Row::table));
  return rows == 0 ? 1 : std::clamp(std::sqrt(rows / kRowsInCell / kRows / kColumns), 0.1, 1.0);
}

KeyMap empty_map(int table, const std::vector<Region*>& regions, double detail) {
  const auto rows = static_cast<std::size_t>(detail * kRows);
  KeyMap map{table};
  const std::size_t regions_in_row = (regions.size() + rows - 1) / rows;
  for (std::size_t place = 0; place < regions.size(); place += regions_in_row) {
    map.row_starts.push_back(regions[place]->range().start);
    map.row_edges.push_back(static_cast<double>(place));
    if (regions.size() < rows) add_rows_within(map, *regions[place], place, rows / regions.size());
  }
  map.row_edges.push_back(static_cast<double>(regions.size()));
  map.writes.assign(map.row_starts.size(),
                    std::vector<double>(static_cast<std::size_t>(detail * kColumns)));
  return map;
}

void add_stream(KeyMap& map, const Stream& stream, Time duration) {
  const std::size_t columns = map.writes[0].size();
  const auto sent_before = [&](std::size_t column) {
    return stream.pace().writes_by(duration * static_cast<Time>(column) /
                                   static_cast<Time>(columns));
  };
  for (std::size_t row = 0; row < map.row_starts.size(); ++row) {
    const bool last = row + 1 == map.row_starts.size();
    const auto slice = stream.slice({map.row_starts[row], last ? Key() : map.row_starts[row + 1]});
    for (std::size_t column = 0; column < columns; ++column) {
      const double from = sent_before(column);
      const double to = sent_before(column + 1);
      if (to > from) map.writes[row][column] += slice->count(from, to);
    }
  }
}

void add_rows(KeyMap& map, const RowSample& sample, Time duration) {
  for (const RowSample::Row& row : sample.rows()) {
    if (row.table != map.table) continue;
    const auto column =
        static_cast<std::size_t>(row.time * std::ssize(map.writes[0]) / (duration + 1));
    map.writes[std::ranges::upper_bound(map.row_starts, row.key) - map.row_starts.begin() - 1].at(
        column) += sample.weight();
  }
}

}  // namespace

std::vector<KeyMap> map_keys(Cluster& cluster, const Checkpoint& end) {
  std::vector<int> tables;
  for (const auto& [table, standing] : end.scopes) {
    if (table >= 0) tables.push_back(table);
  }
  std::ranges::stable_sort(tables, std::greater(), [&end](int table) {
    const Tally& tally = end.scopes.at(table).tally;
    return std::pair(tally.writes, tally.store_bytes);
  });
  tables.resize(std::min(tables.size(), kMostTables));

  std::vector<KeyMap> maps;
  for (const int table : tables) {
    KeyMap& map = maps.emplace_back(empty_map(
        table, cluster.regions_of(table), detail_for(cluster.table(table), *cluster.row_sample())));
    for (const Stream* stream : cluster.table(table).streams)
      add_stream(map, *stream, cluster.now());
    add_rows(map, *cluster.row_sample(), cluster.now());
  }
  return maps;
}

}  // namespace splitsim
