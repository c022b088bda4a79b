#pragma once

#include "input/exports/imported_cluster.h"
#include "sim/settings/version.h"

namespace splitsim {

// Leaves out of the site and the cluster's descriptors each value that HBase would refuse, with a
// finding. Findings quote the values, so these must hold no secret.
void drop_refused_settings(Version version, Properties& site, ImportedCluster& cluster);

}  // namespace splitsim
