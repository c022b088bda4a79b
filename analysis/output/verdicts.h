#pragma once

// What a comparison or a tuning found, in words and in a table.
#include "analysis/decisions/plan.h"
#include "analysis/output/prose.h"

namespace splitsim {

// A row for each figure that is not always 0, and a column for each variant.
Grid grid_of(const Comparison& comparison);
std::string caption_of(const Comparison& comparison);
std::vector<Passage> passages_of(const Comparison& comparison);
std::vector<Passage> sensitivity_passages(const Comparison& comparison);

// A row for each finalist.
Grid grid_of(const Tuning& tuning);
std::vector<Passage> passages_of(const Tuning& tuning);

}  // namespace splitsim
