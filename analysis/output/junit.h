#pragma once

#include <string>
#include <vector>

#include "analysis/decisions/assertion.h"

namespace splitsim {

struct CheckedScenario {
  std::string path;
  std::vector<Verdict> verdicts;
};

// A test suite for each scenario, and a test case for each assertion.
std::string to_junit(const std::vector<CheckedScenario>& scenarios);

}  // namespace splitsim
