#pragma once

#include <map>
#include <string>
#include <vector>

#include "input/exports/findings.h"
#include "input/exports/imported_cluster.h"
#include "input/exports/sightings.h"

namespace splitsim {

// Each user table's regions, with only their keys and identities. Where regions of different
// moments overlap, the newer has replaced the older. An empty region fills each gap.
std::map<std::string, std::vector<ImportedRegion>> live_regions(const Sightings& sightings,
                                                                Findings& findings);

}  // namespace splitsim
