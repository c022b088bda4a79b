#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "sim/base/time.h"

namespace splitsim {

// One write of a sampled key.
struct SampledWrite {
  std::uint64_t key_hash;
  Time time;
  double data_bytes;
  std::string_view key;
};

// Sampled writes in order of arrival, packed into one buffer.
class KeySample {
 public:
  std::size_t size() const { return count_; }

  void add(const SampledWrite& write) {
    const Header header{write.key_hash, write.time, static_cast<float>(write.data_bytes),
                        static_cast<std::uint32_t>(write.key.size())};
    char* const place = extend(sizeof header + write.key.size());
    std::memcpy(place, &header, sizeof header);
    std::memcpy(place + sizeof header, write.key.data(), write.key.size());
    ++count_;
  }

  void add(const KeySample& newer) {
    if (newer.used_ > 0) std::memcpy(extend(newer.used_), newer.bytes_.data(), newer.used_);
    count_ += newer.count_;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t at = 0; at < used_;) {
      const SampledWrite write = read(at);
      at += sizeof(Header) + write.key.size();
      visit(write);
    }
  }

  template <class Keep>
  void keep_if(Keep keep) {
    std::size_t kept_bytes = 0;
    for (std::size_t at = 0; at < used_;) {
      const SampledWrite write = read(at);
      const std::size_t length = sizeof(Header) + write.key.size();
      if (keep(write)) {
        if (kept_bytes != at) std::memmove(&bytes_[kept_bytes], &bytes_[at], length);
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
    if (bytes_.size() > 3 * used_) bytes_ = std::vector<char>(bytes_.data(), bytes_.data() + used_);
  }

  void prefetch() const { __builtin_prefetch(bytes_.data() + used_, 1); }

 private:
  struct Header {
    std::uint64_t key_hash;
    Time time;
    float data_bytes;
    std::uint32_t key_size;
  };

  SampledWrite read(std::size_t at) const {
    Header header{};
    std::memcpy(&header, &bytes_[at], sizeof header);
    return {header.key_hash,
            header.time,
            header.data_bytes,
            {bytes_.data() + at + sizeof header, header.key_size}};
  }

  char* extend(std::size_t length) {
    constexpr std::size_t kFirstBytes = 1024;
    if (used_ + length > bytes_.size())
      bytes_.resize(std::max({kFirstBytes, used_ + length, 2 * used_}));
    used_ += length;
    return &bytes_[used_ - length];
  }

  std::vector<char> bytes_;
  std::size_t used_ = 0;
  std::size_t count_ = 0;
};

}  // namespace splitsim
