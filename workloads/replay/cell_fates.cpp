#include "workloads/replay/cell_fates.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace splitsim {
namespace {

struct Seen {
  std::uint64_t row;
  std::uint64_t cell;
  Time time;
  CellKind kind;
  int versions;  // of its column, from it on
};

std::span<Seen> list_writes(const KeySample& sample) {
  const std::span<Seen> writes = scratch<Seen>(sample.size());
  Seen* next = writes.data();
  sample.for_each([&next](const SampledWrite& write) {
    *next++ = {write.key_hash, write.cell_hash(), write.time, write.kind, 0};
  });
  return writes;
}

// For each row or each cell, one of its writes. It is sparse, as a collision costs a wrong guess.
template <std::uint64_t Seen::*kHash>
class Index {
 public:
  explicit Index(std::span<const Seen> writes)
      : writes_(writes), slots_(scratch<Slot>(std::bit_ceil(4 * writes.size() + 1))) {
    std::ranges::fill(slots_, Slot{});
  }

  // The write that stands for this one's hash, or null.
  const Seen* find(const Seen& write) { return named_by(slot_of(write)); }
  // The same, and from now on it is this one.
  const Seen* replace(const Seen& write) {
    return named_by(
        std::exchange(slot_of(write), {static_cast<std::uint32_t>(&write - writes_.data() + 1)}));
  }

 private:
  struct Slot {
    std::uint32_t number;  // counted from 1
  };

  const Seen* named_by(Slot slot) const {
    return slot.number == 0 ? nullptr : &writes_[slot.number - 1];
  }
  Slot& slot_of(const Seen& write) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = write.*kHash & mask;
    while (slots_[at].number != 0 && named_by(slots_[at])->*kHash != write.*kHash)
      at = (at + 1) & mask;
    return slots_[at];
  }

  std::span<const Seen> writes_;
  std::span<Slot> slots_;
};

}  // namespace

Versions count_versions(const KeySample& sample, bool has_columns) {
  const std::span<Seen> writes = list_writes(sample);
  const std::span<int> newer = scratch<int>(writes.size());
  Versions versions{newer};
  Index<&Seen::cell> columns(writes);
  for (std::size_t index = writes.size(); index-- > 0;) {
    Seen& write = writes[index];
    if (write.kind != CellKind::kPut) {
      newer[index] = Versions::kMarker;
      continue;
    }
    const Seen* const next = columns.replace(write);
    const bool same_time = next != nullptr && next->time == write.time;
    const int later = next != nullptr ? next->versions : 0;
    newer[index] = same_time ? Versions::kSameTimestamp : later;
    write.versions = later + (same_time ? 0 : 1);
    versions.most = std::max(versions.most, write.versions);
    versions.rows += next == nullptr ? 1 : 0;
  }
  if (has_columns) {
    Index<&Seen::row> rows(writes);
    versions.rows = static_cast<std::size_t>(std::ranges::count_if(
        writes, [&rows](const Seen& write) { return rows.replace(write) == nullptr; }));
  }
  return versions;
}

std::vector<bool> find_deleted(const KeySample& sample) {
  const std::span<const Seen> writes = list_writes(sample);
  std::vector<bool> deleted(writes.size());
  Index<&Seen::row> rows(writes);
  Index<&Seen::cell> columns(writes);
  for (std::size_t index = writes.size(); index-- > 0;) {
    const Seen& write = writes[index];
    if (write.kind == CellKind::kPut) {
      deleted[index] = rows.find(write) != nullptr || columns.find(write) != nullptr;
    } else {
      write.kind == CellKind::kDeleteColumn ? columns.replace(write) : rows.replace(write);
    }
  }
  return deleted;
}

}  // namespace splitsim
