#pragma once

#include "analysis/decisions/plan.h"
#include "cli/running/workshop.h"

namespace splitsim {

// Tries every proposal on one seed and the promising ones on a few more. The best are then
// confirmed on the workshop's seeds, which the search leaves unused. `present` is the document's
// model.
Tuning search_plans(const Node& document, const Model& present, Workshop& workshop, bool is_drawn);

}  // namespace splitsim
