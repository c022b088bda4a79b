#pragma once

#include <string>
#include <vector>

#include "analysis/result.h"

namespace splitsim {

// What went other than the scenario's author can have meant: overload, refusals and thrashing.
std::vector<std::string> run_warnings(const RunResult& run);

}  // namespace splitsim
