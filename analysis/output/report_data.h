#pragma once

#include <string>

#include "analysis/decisions/comparison.h"

namespace splitsim {

// What the report's charts draw, as JSON whose size has a bound whatever the runs are. The variant
// `shown_first` comes first among the runs.
std::string report_data(const Comparison& comparison, std::size_t shown_first);

}  // namespace splitsim
