#pragma once

#include <memory>
#include <vector>

#include "input/traces/trace_reader.h"

namespace splitsim {

// The rows of several traces as one, by their times. Traces without times follow one another.
std::unique_ptr<TraceReader> merge_traces(const std::vector<TraceSpec>& specs);

}  // namespace splitsim
