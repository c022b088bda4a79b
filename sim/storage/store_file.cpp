#include "sim/storage/store_file.h"

#include <algorithm>

namespace splitsim {
namespace {

StoreFile with_content(const StoreFile& file, Content content) {
  return {.bytes = file.bytes,
          .content = std::move(content),
          .sequence_id = file.sequence_id,
          .modified = file.modified,
          .newest_cell = file.newest_cell,
          .name = file.name,
          .sequence_id_bytes = file.sequence_id_bytes,
          .home = file.home,
          .is_reference = file.is_reference};
}

}  // namespace

void seal(StoreFile& file, const HFileFormat& format, Time now) {
  file.bytes = lay_out_hfile(file.content.cells(), file.sequence_id_bytes, format).bytes;
  file.modified = now;
  file.newest_cell = file.content.newest();
}

std::optional<Key> mid_row(const StoreFile& file, const HFileFormat& format) {
  if (file.content.empty()) return std::nullopt;
  const Cells cells = file.content.cells();
  const double before = lay_out_hfile(cells, file.sequence_id_bytes, format).cells_before_mid_key;
  if (before == 0) return file.content.first_row();
  const double chance = file.content.median_scatter() * Random(file.name).fork("median").normal();
  const double boundary =
      std::clamp(before + chance * cells.count, 1.0, std::max(1.0, cells.count - 1));
  return index_row(file.content.row_at((boundary - 0.5) / cells.count),
                   file.content.row_at((boundary + 0.5) / cells.count));
}

std::optional<Key> split_row(const StoreFile& file, const HFileFormat& format) {
  auto row = mid_row(file, format);
  if (row && (row == file.content.first_row() || row == file.content.last_row())) row.reset();
  return row;
}

std::optional<StoreFile> inherit(const StoreFile& file, const KeyRange& range, bool links) {
  if (file.content.empty()) return std::nullopt;
  const Key first = file.content.first_row();
  const Key last = file.content.last_row();
  if (last < range.start || !range.ends_after(first)) return std::nullopt;
  const bool whole = range.contains(first) && range.contains(last);
  StoreFile piece = with_content(file, file.content.within(range, whole));
  piece.name = Random(file.name).fork(range.start)();
  piece.is_reference = !whole || !links;
  return piece;
}

StoreFile reopen_file(const StoreFile& file) {
  Content content;
  content.add(file.content);
  return with_content(file, std::move(content));
}

}  // namespace splitsim
