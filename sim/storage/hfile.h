// The arithmetic of HFile version 3: how long a file is, and which block its mid-key begins.
#pragma once

#include <cstdint>

#include "sim/storage/cell.h"

namespace splitsim {

enum class BloomFilter : std::uint8_t { kNone, kPerRow, kPerCell };

struct HFileFormat {
  double block_size;
  BloomFilter bloom;
  double compression_ratio;  // applies to the contents of data blocks
};

struct HFileLayout {
  std::int64_t bytes;
  std::int64_t data_blocks;
  std::int64_t bloom_bytes;
  int index_levels;
  double cells_before_mid_key;
};

// Treats all cells as of the mean size, and index keys as unshortened rows.
HFileLayout lay_out_hfile(const Cells& cells, double sequence_id_bytes, const HFileFormat& format);

// The bytes that each cell spends on a sequence id.
int sequence_id_bytes(double sequence_id);

}  // namespace splitsim
