#pragma once

#include "analysis/decisions/backtest.h"
#include "analysis/study.h"
#include "cli/importing/observed.h"

namespace splitsim {

// Holds the runs of `start`, which must be whole, against what was observed. It adds no warnings.
Backtest judge(const Study& study, const ImportedScenario& start, const Observed& observed);

}  // namespace splitsim
