#include "workloads/replay/cell_fates.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace splitsim {
namespace {

// A map from hashes, with room for a number that is known beforehand.
template <class Value>
class HashSlots {
 public:
  void reset(std::size_t most) { slots_.assign(std::bit_ceil(2 * most + 2), {}); }

  Value& operator[](std::uint64_t hash) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    hash |= hash == 0 ? 1 : 0;
    while (slots_[at].hash != 0 && slots_[at].hash != hash) at = (at + 1) & mask;
    slots_[at].hash = hash;
    return slots_[at].value;
  }

 private:
  struct Slot {
    std::uint64_t hash;
    Value value;
  };
  std::vector<Slot> slots_;
};

struct Seen {
  std::uint64_t row;
  std::uint64_t cell;
  Time time;
  CellKind kind;
};

const std::vector<Seen>& list_writes(const KeySample& sample) {
  thread_local std::vector<Seen> writes;
  writes.clear();
  sample.for_each([&list = writes](const SampledWrite& write) {
    list.push_back({write.key_hash, write.cell_hash(), write.time, write.kind});
  });
  return writes;
}

}  // namespace

const Versions& count_versions(const KeySample& sample, bool has_columns) {
  struct Column {
    std::uint32_t oldest_so_far;
    int versions;
  };
  thread_local Versions result;
  thread_local HashSlots<Column> column_slots;
  thread_local HashSlots<bool> rows;
  Versions& versions = result;
  HashSlots<Column>& columns = column_slots;
  const std::vector<Seen>& writes = list_writes(sample);
  versions.newer.resize(writes.size());
  versions.rows = 0;
  versions.most = 0;
  columns.reset(writes.size());
  if (has_columns) rows.reset(writes.size());
  for (std::size_t index = writes.size(); index-- > 0;) {
    const Seen& write = writes[index];
    int newer = Versions::kMarker;
    if (write.kind == CellKind::kPut) {
      Column& column = columns[write.cell];
      const bool same_time = column.versions > 0 && writes[column.oldest_so_far].time == write.time;
      newer = same_time ? Versions::kSameTimestamp : column.versions++;
      column.oldest_so_far = static_cast<std::uint32_t>(index);
    }
    versions.newer[index] = newer;
    versions.most = std::max(versions.most, newer + 1);
    const bool new_row = has_columns ? !std::exchange(rows[write.row], true) : newer == 0;
    versions.rows += new_row ? 1 : 0;
  }
  return versions;
}

std::vector<bool> find_deleted(const KeySample& sample) {
  const std::vector<Seen>& writes = list_writes(sample);
  std::vector<bool> deleted(writes.size());
  HashSlots<bool> rows;
  HashSlots<bool> columns;
  rows.reset(writes.size());
  columns.reset(writes.size());
  for (std::size_t index = writes.size(); index-- > 0;) {
    const Seen& write = writes[index];
    if (write.kind == CellKind::kPut) {
      deleted[index] = rows[write.row] || columns[write.cell];
    } else {
      (write.kind == CellKind::kDeleteColumn ? columns[write.cell] : rows[write.row]) = true;
    }
  }
  return deleted;
}

}  // namespace splitsim
