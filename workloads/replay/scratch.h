#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace splitsim {

// Room that the thread uses again, and so valid until its next call for this type.
template <class Item>
std::span<Item> scratch(std::size_t count) {
  thread_local std::vector<Item> items;
  if (items.size() < count) items.resize(count);
  return std::span(items).first(count);
}

}  // namespace splitsim
