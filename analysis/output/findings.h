#pragma once

#include <string>
#include <vector>

#include "analysis/output/prose.h"
#include "analysis/result.h"

namespace splitsim {

// What an operator should know of a run, the gravest first.
std::vector<Finding> findings_of(const RunResult& run);

}  // namespace splitsim
