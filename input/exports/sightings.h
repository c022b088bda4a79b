#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "input/exports/exports.h"

namespace splitsim {

struct Sighting {
  const Snapshot* snapshot;
  const SeenRegion* region;

  Origin origin() const { return {snapshot->origin.source, region->line}; }
};

// Whether two exports may be of one moment, and so should agree.
bool may_be_simultaneous(const Snapshot& one, const Snapshot& other);

// The snapshots in order of time, and what they say of each region. Those without a time count as
// the latest, in the order that their newest regions and their counters suggest.
class Sightings {
 public:
  explicit Sightings(const Exports& exports);

  const std::vector<const Snapshot*>& snapshots() const { return snapshots_; }
  // The earliest first.
  std::span<const Sighting> of(RegionId region) const;
  // Null unless an export with keys names it.
  const RegionName* name_of(RegionId region) const;

 private:
  void index();

  std::vector<const Snapshot*> snapshots_;
  std::unordered_map<RegionId, std::vector<Sighting>> by_region_;
};

}  // namespace splitsim
