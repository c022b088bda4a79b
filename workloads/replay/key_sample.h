#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "input/traces/trace_rows.h"
#include "sim/base/prefetch.h"
#include "sim/base/time.h"
#include "workloads/replay/scratch.h"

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
  bool is_plain_put() const { return (column | static_cast<std::uint32_t>(kind)) == 0; }
  // A write that names no column has those of its workload.
  int cells(int columns) const {
    return is_plain_put() || (column == 0 && kind == CellKind::kDeleteColumn) ? columns : 1;
  }
};

// Sampled writes in order of arrival, packed into one buffer.
class KeySample {
 public:
  std::size_t size() const { return count_; }

  // It is thinned above `most` writes, and so takes no room for more.
  [[gnu::always_inline]] void add(const SampledWrite& write, std::size_t most) {
    const std::size_t length = sizeof(Header) + write.key.size();
    if (used_ + length > capacity_) grow(length, most);
    char* const place = bytes_.get() + std::exchange(used_, used_ + length);
    new (place) Header{write.key_hash,
                       static_cast<std::uint64_t>(write.time) << kKeySizeBits | write.key.size(),
                       static_cast<float>(write.data_bytes),
                       write.column << kKindBits | static_cast<std::uint32_t>(write.kind)};
    std::memcpy(place + sizeof(Header), write.key.data(), write.key.size());
    ++count_;
  }

  void add(const KeySample& newer) {
    if (used_ + newer.used_ > capacity_) reallocate(2 * used_ + newer.used_);
    std::copy_n(newer.bytes_.get(), newer.used_, bytes_.get() + used_);
    used_ += newer.used_;
    count_ += newer.count_;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    prefetch_all();
    for (const char *next = bytes_.get(), *const last = end(); next != last;) {
      const SampledWrite write = read(next);
      next = write.key.data() + write.key.size();
      visit(write);
    }
  }

  // It does not branch on what `keep` says, which is seldom predictable.
  template <class Keep>
  void keep_if(Keep keep, bool or_the_last) {
    const std::span<Stretch> stretches = scratch<Stretch>(count_);
    std::size_t kept = 0;
    std::size_t at = 0;
    for_each([&](const SampledWrite& write) {
      const std::size_t length = sizeof(Header) + write.key.size();
      stretches[kept] = {std::exchange(at, at + length), length};
      kept += keep(write) ? 1 : 0;
    });
    if (or_the_last && kept == 0 && count_ > 0) kept = 1;
    if (std::exchange(count_, kept) == kept) return;
    used_ = 0;
    for (const auto& [begin, length] : stretches.first(kept)) {
      if (begin != used_) std::memmove(bytes_.get() + used_, bytes_.get() + begin, length);
      used_ += length;
    }
  }

  // Gives memory back if much of the buffer is beyond `times` what it holds.
  void shrink(std::size_t times) {
    if (capacity_ > times * (used_ + used_ / 4) + kFirstBytes / 4) reallocate(times * used_);
  }

  // Where the next write goes.
  const char* end() const { return bytes_.get() + used_; }

 private:
  static constexpr std::size_t kFirstBytes = 2048;

  // The rest of a word holds 17 years, and a column.
  static constexpr int kKeySizeBits = 15;
  static constexpr int kKindBits = 32 - kColumnBits;

  struct Stretch {
    std::size_t begin;
    std::size_t length;
  };

  struct [[gnu::packed, gnu::may_alias]] Header {
    std::uint64_t key_hash;
    std::uint64_t time_and_key_size;
    float data_bytes;
    std::uint32_t column_and_kind;
  };

  // Each write's place follows from the one before, so the processor cannot run ahead by itself.
  void prefetch_all() const { prefetch(bytes_.get(), std::min(used_, 4 * kFirstBytes)); }

  static SampledWrite read(const char* place) {
    const Header& header = *reinterpret_cast<const Header*>(place);
    return {header.key_hash,
            static_cast<Time>(header.time_and_key_size >> kKeySizeBits),
            header.data_bytes,
            {place + sizeof header, header.time_and_key_size % (1U << kKeySizeBits)},
            header.column_and_kind >> kKindBits,
            static_cast<CellKind>(header.column_and_kind % (1U << kKindBits))};
  }

  void grow(std::size_t length, std::size_t most) {
    const std::size_t needed = used_ + length;
    const std::size_t at_most = (needed / (count_ + 1) + 2) * (most + 1);
    reallocate(std::max(needed + needed / 4, std::min(std::max(kFirstBytes, 4 * used_), at_most)));
  }

  void reallocate(std::size_t capacity) {
    auto larger = std::make_unique_for_overwrite<char[]>(capacity);  // NOLINT(*-avoid-c-arrays)
    std::copy_n(bytes_.get(), used_, larger.get());
    bytes_ = std::move(larger);
    capacity_ = capacity;
  }

  std::size_t count_ = 0;
  std::unique_ptr<char[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector would clear each byte first
  std::size_t used_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace splitsim
