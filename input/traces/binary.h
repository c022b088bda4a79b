#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "input/traces/trace_reader.h"

namespace splitsim {

// Gives `write` all that `trace` holds as a binary trace, piece by piece. Returns the rows.
std::int64_t write_binary_trace(TraceReader& trace,
                                const std::function<void(std::string_view)>& write);

}  // namespace splitsim
