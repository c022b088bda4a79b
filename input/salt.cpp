#include "input/salt.h"

#include <bit>

#include "sim/base/random.h"

namespace splitsim {

void append_salt(Key& key, std::uint64_t key_hash, int buckets) {
  if (buckets < 2) return;
  const auto count = static_cast<std::uint64_t>(buckets);
  const int bits = (static_cast<int>(std::bit_width(count - 1)) + 3) / 4 * 4;
  const std::uint64_t prefix = ((scramble(key_hash) % count) << bits) / count;
  for (int shift = bits - 4; shift >= 0; shift -= 4)
    key += "0123456789abcdef"[prefix >> shift & 15];
  key += '|';
}

}  // namespace splitsim
