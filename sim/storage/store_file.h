#pragma once

#include <cstdint>
#include <optional>

#include "sim/base/random.h"
#include "sim/storage/content.h"
#include "sim/storage/hfile.h"

namespace splitsim {

// An HFile, or a reference or link to one that an ancestor wrote.
struct StoreFile {
  // A reference or link reports the whole file that it points to.
  std::int64_t bytes = 0;
  Content content;         // only what this region reads of it
  double sequence_id = 0;  // the highest; it orders a store's files by age
  Time modified = 0;
  Time newest_cell = 0;
  // Stands in for the file's name, from which HBase seeds what it draws for the file.
  std::uint64_t name = 0;
  float sequence_id_bytes = 1;
  std::uint32_t compaction = 0;  // the selection that holds the file, or 0
  int home = -1;                 // the server that wrote it, if that is not the one that has it
  bool is_reference = false;

  // For a file whose region opens on one server after another.
  void carry(int from, int to) {
    if (home < 0) home = from;
    if (home == to) home = -1;
  }
};

// Sets the size and times of a file whose content and sequence ids are complete.
void seal(StoreFile& file, const HFileFormat& format, Time now);

// The index key of the middle block. Empty for a file without cells.
std::optional<Key> mid_row(const StoreFile& file, const HFileFormat& format);

// The mid row, unless it is the file's first or last.
std::optional<Key> split_row(const StoreFile& file, const HFileFormat& format);

// What a daughter with the keys of `range` gets of its parent's file: nothing if the file lies
// wholly without, a link if wholly within and the release has `links`, or else a reference.
std::optional<StoreFile> inherit(const StoreFile& file, const KeyRange& range, bool links);

// A second handle on the whole file, for a region that opens anew.
StoreFile reopen_file(const StoreFile& file);

}  // namespace splitsim
