#pragma once

#include <memory>
#include <vector>

#include "input/operation_specs.h"
#include "sim/actor.h"

namespace splitsim {

struct TableDefinition;

struct PlannedAction {
  const ActionSpec* spec;
  const TableDefinition* altered = nullptr;  // what an alter makes of its table
  std::string refusal;                       // or why HBase refuses it
};

// Carries out a scenario's actions at their times.
std::unique_ptr<Actor> make_operator(const std::vector<PlannedAction>& actions);

}  // namespace splitsim
