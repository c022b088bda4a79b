#pragma once

#include <cstddef>
#include <vector>

namespace splitsim {

// Starts to fetch memory that is needed soon. Many fetches at once cost little more than one.
inline void prefetch(const void* begin, std::size_t bytes = 1) {
  constexpr std::size_t kCacheLine = 64;
  const auto* const first = static_cast<const char*>(begin);
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLine)
    __builtin_prefetch(first + offset);
  if (bytes > 1) __builtin_prefetch(first + bytes - 1);
  // GCC takes a function that only prefetches for one without effect, and drops its calls.
  asm volatile("");
}

// The first item of a list that is mostly short, or the place for it.
template <class Item>
void prefetch_front(const std::vector<Item>& items) {
  prefetch(items.data(), sizeof(Item));
}

}  // namespace splitsim
