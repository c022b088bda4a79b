#include "sim/storage/hfile.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace splitsim {
namespace {

constexpr std::int64_t kTrailerBytes = 4096;
constexpr std::int64_t kFileInfoBytes = 750;  // with the empty root blocks; 0.4 to 1 KB in practice
constexpr std::int64_t kBlockHeaderBytes = 33;
constexpr std::int64_t kBytesPerChecksum = 16384;
constexpr std::int64_t kIndexBlockBytes = 131072;
constexpr std::int64_t kBloomChunkBytes = 131072;
constexpr std::int64_t kBloomChunkKeys = 109306;

// A block's header and checksums.
std::int64_t framing(double payload) {
  const auto covered = kBlockHeaderBytes + static_cast<std::int64_t>(payload);
  return kBlockHeaderBytes + 4 * ((covered + kBytesPerChecksum - 1) / kBytesPerChecksum);
}

// Full chunks, and a last one that is halved while it has room for over twice its keys.
std::int64_t bloom_bytes(std::int64_t keys) {
  const std::int64_t full_chunks = keys / kBloomChunkKeys * kBloomChunkBytes;
  const std::int64_t rest = keys % kBloomChunkKeys;
  if (rest == 0) return full_chunks;
  const auto halvings = std::bit_width(static_cast<std::uint32_t>(kBloomChunkKeys) /
                                       static_cast<std::uint32_t>(2 * rest + 1));
  return full_chunks + (kBloomChunkBytes >> halvings);
}

}  // namespace

HFileLayout lay_out_hfile(const Cells& cells, double sequence_id_bytes, const HFileFormat& format) {
  HFileLayout layout{.bytes = kTrailerBytes + kFileInfoBytes, .index_levels = 1};
  if (cells.count <= 0) return layout;

  const double per_cell = 1 / cells.count;
  const double cell_bytes = cells.data_bytes * per_cell + sequence_id_bytes;
  const double cells_per_block = std::ceil(format.block_size / cell_bytes - 1e-9);
  const double blocks = std::ceil(cells.count / cells_per_block);
  const double stored_cell_bytes = cell_bytes * format.compression_ratio;
  const double in_last_block = cells.count - (blocks - 1) * cells_per_block;
  double bytes = cells.count * stored_cell_bytes +
                 (blocks - 1) * static_cast<double>(framing(cells_per_block * stored_cell_bytes)) +
                 static_cast<double>(framing(in_last_block * stored_cell_bytes));

  const double index_key_bytes = 12 + cells.row_bytes * per_cell;
  const double leaf_bytes = blocks * (16 + index_key_bytes);
  if (leaf_bytes >= kIndexBlockBytes) {
    layout.index_levels = 2;
    bytes +=
        leaf_bytes + std::ceil(leaf_bytes / kIndexBlockBytes) *
                         (static_cast<double>(framing(kIndexBlockBytes)) + 13 + index_key_bytes);
  } else {
    bytes += blocks * (13 + index_key_bytes);
  }

  if (format.bloom != BloomFilter::kNone) {
    layout.bloom_bytes =
        bloom_bytes(std::llround(format.bloom == BloomFilter::kPerRow ? cells.rows : cells.count));
    const std::int64_t full_chunks = layout.bloom_bytes / kBloomChunkBytes;
    layout.bytes += layout.bloom_bytes + full_chunks * framing(kBloomChunkBytes) +
                    framing(static_cast<double>(layout.bloom_bytes % kBloomChunkBytes));
  }
  layout.bytes += static_cast<std::int64_t>(bytes);
  layout.data_blocks = static_cast<std::int64_t>(blocks);
  const std::int64_t mid_block = (layout.data_blocks - (layout.index_levels > 1 ? 1 : 0)) / 2;
  layout.cells_before_mid_key = static_cast<double>(mid_block) * cells_per_block;
  return layout;
}

int sequence_id_bytes(double sequence_id) {
  if (sequence_id <= 127) return 1;
  return 1 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(sequence_id)) + 7) / 8;
}

}  // namespace splitsim
