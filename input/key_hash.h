#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace splitsim {

// The same on every machine, as results and binary traces depend on it.
inline std::uint64_t hash_key(std::string_view key, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(key.data(), key.size(), seed);
}

}  // namespace splitsim
