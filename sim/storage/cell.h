// What one cell costs on the wire and in a memstore.
#pragma once

#include <cstdint>

namespace splitsim {

// Serialized bytes of a cell besides its row, family, qualifier and value.
constexpr std::int64_t kCellOverhead = 20;

// HBase's estimate of a memstore cell's heap bytes, which follows the JVM's object layout.
class HeapLayout {
 public:
  constexpr HeapLayout(double heap, int java_version, std::int64_t largest_chunk_cell)
      : largest_chunk_cell_(largest_chunk_cell) {
    constexpr double kCompressedPointersBelow = 32.0 * 1024 * 1024 * 1024;
    if (heap < kCompressedPointersBelow) return;
    const bool compressed_class_pointers = java_version >= 15;
    chunk_overhead_ = compressed_class_pointers ? 100 : 104;
    other_overhead_ = compressed_class_pointers ? 120 : 128;
  }

  constexpr std::int64_t heap_bytes(std::int64_t data_bytes) const {
    const std::int64_t overhead =
        data_bytes <= largest_chunk_cell_ ? chunk_overhead_ : other_overhead_;
    return (data_bytes + overhead + 7) & ~std::int64_t{7};
  }

 private:
  std::int64_t largest_chunk_cell_;
  std::int64_t chunk_overhead_ = 72;
  std::int64_t other_overhead_ = 88;
};

// The totals of a set of cells. Counts are fractional where they are expectations.
struct Cells {
  double count = 0;
  double rows = 0;
  double data_bytes = 0;
  double row_bytes = 0;  // of the row keys, once a cell

  Cells& operator+=(const Cells& other) {
    count += other.count;
    rows += other.rows;
    data_bytes += other.data_bytes;
    row_bytes += other.row_bytes;
    return *this;
  }
  Cells operator*(double share) const {
    return {count * share, rows * share, data_bytes * share, row_bytes * share};
  }
};

}  // namespace splitsim
