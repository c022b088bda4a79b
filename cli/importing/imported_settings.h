#pragma once

#include <string>
#include <vector>

#include "input/exports/imported_cluster.h"
#include "sim/settings/version.h"

namespace splitsim {

// Gives the site's settings that a scenario should have, and leaves the same of the cluster's
// descriptors. This is the only way from an export's settings to any output. A value passes only if
// the model reads that very name. A setting that the model merely warns of keeps its name alone.
// Values that HBase would refuse are left out, with a finding.
Properties import_settings(const Exports& exports, Version version, ImportedCluster& cluster);

}  // namespace splitsim
