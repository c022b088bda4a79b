#pragma once

// The plans that `tune` tries.
#include "analysis/decisions/plan.h"
#include "cli/running/model.h"

namespace splitsim {

struct Proposal {
  Plan plan;
  int changes;  // how many things the operator would have to do
};

// The present plan comes first. `survey` is a run under that plan, with its profiles.
std::vector<Proposal> propose_plans(const Model& present, int table, const RunResult& survey);

}  // namespace splitsim
