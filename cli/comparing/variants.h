// The variants that the options of `compare` ask for.
#pragma once

#include <string>
#include <vector>

#include "cli/program/arguments.h"
#include "input/scenario.h"

namespace splitsim {

struct NamedScenario {
  std::string name;
  Scenario scenario;
};

// Each scenario under each policy and each value of each --vary; at least two in all.
std::vector<NamedScenario> read_variants(const Arguments& arguments);

}  // namespace splitsim
