#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/event.h"

namespace splitsim {

// Which region came from which. It refers to the events that it was built from.
class Lineage {
 public:
  explicit Lineage(const std::vector<Event>& events);
  ~Lineage();
  Lineage(const Lineage&) = delete;
  Lineage& operator=(const Lineage&) = delete;

  // The split or merge that made the region, or null for one that was there from the start.
  const Event* origin_of(const RegionInfo* region) const;
  // The splits of these regions' ancestors from `since` on, each once.
  std::vector<const Event*> ancestral_splits(std::span<const RegionRef> regions, Time since) const;

 private:
  struct Graph;
  std::unique_ptr<Graph> graph_;
};

}  // namespace splitsim
