#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sim/settings/table_settings.h"
#include "sim/storage/store_file.h"

namespace splitsim {

struct Memstore {
  double heap_bytes = 0;
  double data_bytes = 0;
  // The replayed rows. Streams keep their own count until a flush asks for their part.
  std::unique_ptr<RowPart> rows;
  std::uint32_t room_of_tab = 0;  // when that was last settled
  Time oldest_edit = kNever;
  Time newest_edit = 0;
  double oldest_sequence_id = 0;

  bool empty() const { return oldest_edit == kNever; }
};

// One family of one region.
struct Store {
  // HBase gives priority 1 to compactions that a user asked for. Lower numbers run first.
  static constexpr int kUserPriority = 1;

  Memstore memstore;
  const FamilySettings* family = nullptr;
  std::vector<StoreFile> files;  // oldest first
  std::int64_t bytes = 0;
  std::int64_t remote_bytes = 0;
  std::int64_t counted_remote_bytes = 0;  // as the tally last heard it
  int references = 0;
  int files_compacting = 0;
  int compactions_requested = 0;  // queued or running
  bool major_wanted = false;
  double counted_pressure = 0;  // as the throttle last heard it
  Time last_flush = 0;
  // Compacted references go on blocking splits until the discharger archives them.
  Time references_archived_at = 0;
  std::optional<StoreFile> flushing;  // the file being written

  // A region whose split is refused asks the same file again at every flush.
  struct Offer {
    std::uint64_t file_name;
    std::optional<Key> row;
  };
  mutable std::unique_ptr<Offer> last_offer;

  // The split row of the largest file. There must be one.
  const std::optional<Key>& offered_row() const {
    const StoreFile& file = *std::ranges::max_element(files, {}, &StoreFile::bytes);
    if (!last_offer || last_offer->file_name != file.name)
      last_offer = std::make_unique<Offer>(Offer{file.name, split_row(file, family->format)});
    return last_offer->row;
  }

  int file_count() const { return static_cast<int>(files.size()); }
  bool has_references(Time now) const { return references > 0 || now < references_archived_at; }
  bool needs_compaction() const {
    return file_count() - files_compacting >= family->compaction.min_files;
  }
  bool delays_flushes() const { return file_count() > family->blocking_files; }

  int priority() const {
    const int room = family->blocking_files - file_count();
    return room == kUserPriority ? room + 1 : room;
  }

  // 0 up to the files that make a compaction, and 1 at the blocking count.
  double pressure() const {
    const int least = family->compaction.min_files;
    if (file_count() <= least) return 0;
    const int span = family->blocking_files - least;
    return span == 0 ? 2 : std::max(0.0, static_cast<double>(file_count() - least) / span);
  }

  Retention retention(Time now) const {
    return {family->max_versions, family->min_versions, now - family->ttl};
  }

  // Keeps the files in order of age; among equals the larger comes first.
  void add(StoreFile file) {
    bytes += file.bytes;
    remote_bytes += file.home >= 0 ? file.bytes : 0;
    references += file.is_reference ? 1 : 0;
    auto place = files.end();
    while (place != files.begin() && std::pair(place[-1].sequence_id, -place[-1].bytes) >
                                         std::pair(file.sequence_id, -file.bytes))
      --place;
    files.insert(place, std::move(file));
  }

  template <class Predicate>
  void remove_if(Predicate unwanted) {
    std::erase_if(files, [&](const StoreFile& file) {
      if (!unwanted(file)) return false;
      bytes -= file.bytes;
      remote_bytes -= file.home >= 0 ? file.bytes : 0;
      references -= file.is_reference ? 1 : 0;
      files_compacting -= file.compaction != 0 ? 1 : 0;
      return true;
    });
  }
};

}  // namespace splitsim
