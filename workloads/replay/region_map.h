#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "sim/server/region.h"
#include "workloads/replay/key_router.h"

namespace splitsim {

// A table's regions at one moment, as a client caches them. Any thread may look keys up. A region
// that has been replaced since points on to its heirs.
class RegionMap {
 public:
  explicit RegionMap(std::vector<Region*> regions)
      : regions_(std::move(regions)), router_(boundaries()) {}

  std::size_t size() const { return regions_.size(); }
  // Of up to KeyRouter::kBatch keys.
  void find(std::span<const std::string_view> keys, std::span<Region*> holders) const {
    std::array<std::uint32_t, KeyRouter::kBatch> ranges;
    router_.find(keys, ranges);
    for (std::size_t i = 0; i < keys.size(); ++i) holders[i] = regions_[ranges[i]];
  }

 private:
  std::vector<std::string_view> boundaries() const {
    std::vector<std::string_view> keys;
    for (std::size_t i = 1; i < regions_.size(); ++i) keys.emplace_back(regions_[i]->range().start);
    return keys;
  }

  std::vector<Region*> regions_;
  KeyRouter router_;
};

}  // namespace splitsim
