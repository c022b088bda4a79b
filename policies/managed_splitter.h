#pragma once

#include <memory>

#include "input/operation_specs.h"
#include "sim/actor.h"

namespace splitsim {

// An operator's script that splits the largest regions, a few at a time, on a schedule.
std::unique_ptr<Actor> make_managed_splitter(const SplitterSpec& spec);

}  // namespace splitsim
