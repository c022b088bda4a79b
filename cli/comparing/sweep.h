#pragma once

// The runs of `compare --sensitivity`.
#include <deque>

#include "cli/comparing/variants.h"
#include "cli/running/workshop.h"

namespace splitsim {

// Adds a trial for each variant at each point, over the ranges of the first variant. All arguments
// must outlive the trials. The sweep has no costs yet.
Sweep add_sweep_trials(const std::vector<NamedScenario>& variants, Workshop& workshop,
                       std::deque<Trial>& trials);

// From the last trials, once they have run.
void add_sweep_costs(Comparison& comparison, std::deque<Trial>& trials);

}  // namespace splitsim
