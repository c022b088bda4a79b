#pragma once

// A plan as a change to a scenario's document, so that what is simulated is what is saved.
#include "analysis/decisions/plan.h"
#include "input/scenario.h"

namespace splitsim {

Node with_plan(Node document, int table, const Plan& plan);

// The text of a scenario to be saved in `folder`. `files` are those that it read, itself first.
std::string relocated_text(Node document, const std::vector<InputFile>& files,
                           const std::string& folder);

}  // namespace splitsim
