#pragma once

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
  Region* find(std::string_view key) const { return regions_[router_.range_of(key)]; }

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
