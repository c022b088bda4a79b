#include "analysis/recording/data_profile.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "sim/row_sample.h"
#include "sim/server/region_server.h"
#include "sim/stream.h"

namespace splitsim {
namespace {

int largest_family(const std::vector<Region*>& regions) {
  std::vector<std::int64_t> bytes(regions[0]->settings().families.size());
  for (const Region* region : regions) {
    for (std::size_t family = 0; family < region->stores.size(); ++family)
      bytes[family] += region->stores[family].bytes;
  }
  return static_cast<int>(std::ranges::max_element(bytes) - bytes.begin());
}

// Halves the range until its pieces hold few writes or one key, and adds each piece's to its start.
void weigh(const Stream& stream, double sent, const KeyRange& range, int depth,
           std::map<Key, double>& weights) {
  constexpr double kPieces = 4096;
  constexpr int kDeepest = 40;
  const auto slice = stream.slice(range);
  const double writes = slice->count(0, sent);
  Key middle = writes * kPieces > sent && depth < kDeepest ? slice->median_row(0, sent) : Key();
  if (!middle.empty() && middle == range.start) middle += '\0';
  if (middle <= range.start || !range.contains(middle)) {
    if (writes > 0) weights[range.start] += writes;
    return;
  }
  weigh(stream, sent, {range.start, middle}, depth + 1, weights);
  weigh(stream, sent, {middle, range.end}, depth + 1, weights);
}

}  // namespace

DataProfile profile_of_writes(const Table& table, const RowSample& sample, Time end) {
  constexpr double kMostMarks = 20'000;
  std::map<Key, double> weights = {{"", 0}};
  for (const Stream* stream : table.streams)
    weigh(*stream, stream->pace().writes_by(end), {}, 0, weights);
  const auto stride =
      static_cast<std::size_t>(1 + static_cast<double>(sample.rows().size()) / kMostMarks);
  for (std::size_t i = 0; i < sample.rows().size(); i += stride) {
    const RowSample::Row& row = sample.rows()[i];
    if (row.table == table.index) weights[row.key] += sample.weight() * static_cast<double>(stride);
  }
  DataProfile profile;
  for (const auto& [key, writes] : weights)
    profile.marks.push_back({key, std::exchange(profile.bytes, profile.bytes + writes)});
  return profile;
}

Content stored_content(const Region& region, int family) {
  Content largest;
  for (int index = 0; index < std::ssize(region.stores); ++index) {
    if (family >= 0 && index != family) continue;
    const Store& store = region.stores[index];
    Content own;
    for (const StoreFile& file : store.files) own.add(file.content);
    own.retain(store.retention(region.server->now()));
    if (own.cells().data_bytes > largest.cells().data_bytes) largest = std::move(own);
  }
  return largest;
}

DataProfile profile_of(const std::vector<Region*>& regions) {
  const int family = largest_family(regions);
  const HFileFormat& format = regions[0]->settings().families[family].format;
  double reported_bytes = 1;
  for (const Region* region : regions) reported_bytes += static_cast<double>(region->store_bytes());
  const double marks_in_all = std::clamp(40.0 * static_cast<double>(regions.size()), 20e3, 400e3);

  DataProfile profile;
  for (Region* region : regions) {
    profile.marks.push_back({region->range().start, profile.bytes});
    const Content content = stored_content(*region, family);
    if (content.empty()) continue;
    // Unflushed edits count too, or a region would seem larger for having just flushed.
    region->server->intake().settle(*region);
    const Store& store = region->stores[family];
    const double unflushed = store.memstore.data_bytes +
                             (store.flushing ? store.flushing->content.cells().data_bytes : 0);
    const double bytes = static_cast<double>(lay_out_hfile(content.cells(), 1, format).bytes) *
                         (1 + unflushed / std::max(1.0, content.cells().data_bytes));
    const double marks =
        std::ceil(marks_in_all * static_cast<double>(region->store_bytes()) / reported_bytes);
    for (int mark = 1; mark < marks; ++mark) {
      Key key = content.row_at(mark / marks);
      if (key > profile.marks.back().key && region->range().contains(key))
        profile.marks.push_back({std::move(key), profile.bytes + bytes * mark / marks});
    }
    profile.bytes += bytes;
  }
  return profile;
}

}  // namespace splitsim
