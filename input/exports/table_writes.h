#pragma once

#include "input/exports/findings.h"
#include "input/exports/imported_cluster.h"
#include "input/exports/sightings.h"

namespace splitsim {

// Gives each table its `writes` and compression ratios, and each region its share.
void infer_writes(const Exports& exports, const Sightings& sightings, ImportedCluster& cluster,
                  Findings& findings);

}  // namespace splitsim
