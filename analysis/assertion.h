#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/figures.h"

namespace splitsim {

struct Assertion {
  const Figure* figure;
  int table = -1;  // or the cluster
  std::optional<double> min;
  std::optional<double> max;
  double quantile = 1;  // the share of the runs that must keep each limit
};

struct Verdict {
  bool holds;
  std::string name;  // the figure and its limits, which are the same on every run
  std::string text;
};

// A time that never came is endless. Any other figure of something that never happened keeps every
// limit.
Verdict judge(const Assertion& assertion, const std::vector<RunResult>& runs);

}  // namespace splitsim
