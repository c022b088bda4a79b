#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include "input/trace_rows.h"
#include "sim/base/prefetch.h"
#include "sim/base/time.h"

namespace splitsim {

// One write of a sampled key.
struct SampledWrite {
  std::uint64_t key_hash;
  Time time;
  double data_bytes;
  std::string_view key;
  std::uint32_t column = 0;  // as in a TraceRow
  CellKind kind = CellKind::kPut;

  std::uint64_t cell_hash() const { return key_hash + column * 0x9E3779B97F4A7C15; }
  // A write that names no column has those of its workload.
  double cells(int columns) const {
    return column != 0 || kind > CellKind::kDeleteColumn ? 1 : columns;
  }
};

// Sampled writes in order of arrival, packed into one buffer.
class KeySample {
 public:
  std::size_t size() const { return count_; }

  void add(const SampledWrite& write) {
    const Header header{write.key_hash,
                        static_cast<std::uint64_t>(write.time) << kKeySizeBits | write.key.size(),
                        static_cast<float>(write.data_bytes),
                        write.column << kKindBits | static_cast<std::uint32_t>(write.kind)};
    char* const place = extend(sizeof header + write.key.size());
    std::memcpy(place, &header, sizeof header);
    std::memcpy(place + sizeof header, write.key.data(), write.key.size());
    ++count_;
  }

  void add(const KeySample& newer) {
    if (newer.used_ > 0) std::memcpy(extend(newer.used_), newer.bytes_.get(), newer.used_);
    count_ += newer.count_;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    prefetch_all();
    for (std::size_t at = 0; at < used_;) {
      const SampledWrite write = read(at);
      at += sizeof(Header) + write.key.size();
      visit(write);
    }
  }

  template <class Keep>
  void keep_if(Keep keep) {
    prefetch_all();
    std::size_t kept_bytes = 0;
    for (std::size_t at = 0; at < used_;) {
      const SampledWrite write = read(at);
      const std::size_t length = sizeof(Header) + write.key.size();
      if (keep(write)) {
        if (kept_bytes != at) std::memmove(bytes_.get() + kept_bytes, bytes_.get() + at, length);
        kept_bytes += length;
      } else {
        --count_;
      }
      at += length;
    }
    used_ = kept_bytes;
  }

  // Gives memory back if most of the buffer is unused.
  void shrink() {
    if (capacity_ > 2 * used_ + kFirstBytes) reallocate(used_);
  }

  void prefetch_end() const { prefetch(bytes_.get() + used_, bytes_ ? 2 * sizeof(Header) : 0); }

 private:
  static constexpr std::size_t kFirstBytes = 2048;

  // The rest of a word holds 17 years, and a column.
  static constexpr int kKeySizeBits = 15;
  static constexpr int kKindBits = 32 - kColumnBits;

  struct Header {
    std::uint64_t key_hash;
    std::uint64_t time_and_key_size;
    float data_bytes;
    std::uint32_t column_and_kind;
  };

  // Each write's place follows from the one before, so the processor cannot run ahead by itself.
  void prefetch_all() const { prefetch(bytes_.get(), std::min(used_, 2 * kFirstBytes)); }

  SampledWrite read(std::size_t at) const {
    Header header{};
    std::memcpy(&header, bytes_.get() + at, sizeof header);
    return {header.key_hash,
            static_cast<Time>(header.time_and_key_size >> kKeySizeBits),
            header.data_bytes,
            {bytes_.get() + at + sizeof header, header.time_and_key_size % (1U << kKeySizeBits)},
            header.column_and_kind >> kKindBits,
            static_cast<CellKind>(header.column_and_kind % (1U << kKindBits))};
  }

  char* extend(std::size_t length) {
    if (used_ + length > capacity_) reallocate(std::max({kFirstBytes, used_ + length, 3 * used_}));
    used_ += length;
    return bytes_.get() + used_ - length;
  }

  void reallocate(std::size_t capacity) {
    auto larger = std::make_unique_for_overwrite<char[]>(capacity);  // NOLINT(*-avoid-c-arrays)
    std::copy_n(bytes_.get(), used_, larger.get());
    bytes_ = std::move(larger);
    capacity_ = capacity;
  }

  std::unique_ptr<char[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector would clear each byte first
  std::size_t used_ = 0;
  std::size_t capacity_ = 0;
  std::size_t count_ = 0;
};

}  // namespace splitsim
