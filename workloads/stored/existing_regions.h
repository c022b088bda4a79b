// A table that is already running at time 0.
#pragma once

#include <vector>

#include "input/scenario.h"
#include "sim/master/master.h"
#include "workloads/flow/template_stream.h"
#include "workloads/stored/distribution.h"

namespace splitsim {

const Alphabet& alphabet_of(const std::vector<RegionSpec>& regions);

// The key parts of a workload that follows the regions' shares of the writes.
std::vector<KeyPart> following_parts(const std::vector<RegionSpec>& regions, Follow follow);

struct TableHistory {
  const std::vector<RegionSpec>& regions;
  const TableSettings& settings;
  std::vector<const TemplateStream*> streams;  // of the table
  const TemplateStream* shapes_keys;           // the one whose keys the old data has, if any
  bool appended;                               // a workload appends at each region's end
};

// The regions with their files. What the scenario leaves open is drawn as in a steady state.
std::vector<ExistingRegion> make_existing_regions(const TableHistory& history, Random random);

}  // namespace splitsim
