#pragma once

#include <cstdint>

#include "sim/base/key.h"

namespace splitsim {

constexpr int kMostSaltBuckets = 65536;

// Adds to `key` the prefix of the bucket that a key with this hash falls in: hex digits and a bar.
// The prefixes are spread so that a hex pre-split of as many regions has one bucket in each.
// Fewer than two buckets add nothing.
void append_salt(Key& key, std::uint64_t key_hash, int buckets);

}  // namespace splitsim
