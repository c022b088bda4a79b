#pragma once

#include "input/scenario.h"
#include "sim/pace.h"

namespace splitsim {

// The pace of a workload until `stop`. A ramp becomes a thousand steps with the same total.
Pace make_pace(const RateSpec& rate, Time stop, const WallClock& clock);

}  // namespace splitsim
