#pragma once

#include <string>
#include <vector>

#include "analysis/result.h"

namespace splitsim {

// One run of a scenario's text. `overrides` are as for --set.
RunResult run_scenario(const std::string& toml, const std::vector<std::string>& overrides = {},
                       int jobs = 1);

// A figure of the summary, or NaN if it has no value.
double figure(const RunResult& run, std::string_view name);

// In order of time. An empty `cause` stands for any.
std::vector<Event> events_of(const RunResult& run, EventKind kind, std::string_view cause = "");

}  // namespace splitsim
