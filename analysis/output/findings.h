#pragma once

#include <string>
#include <vector>

#include "analysis/result.h"

namespace splitsim {

// A few sentences on one topic.
struct Finding {
  std::string topic;
  std::string text;
};

// What an operator should know of a run, the gravest first.
std::vector<Finding> findings_of(const RunResult& run, Time storm_window);

}  // namespace splitsim
