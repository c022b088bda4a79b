// Fits the times of pieces of work to an overhead and a rate.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/decisions/least_squares.h"

namespace splitsim {

// Bytes a second, or seconds, with a 95% confidence interval.
struct Estimate {
  double value;
  double low;
  double high;
};

struct TimedWork {
  double count;  // of what has an overhead
  double bytes;
  double seconds;
};

struct Speed {
  std::optional<Estimate> rate;
  std::optional<Estimate> overhead;
  double held_overhead = 0;
  std::string basis;

  double seconds_for(const TimedWork& work) const {
    return (overhead ? overhead->value : held_overhead) * work.count +
           (rate ? work.bytes / rate->value : 0);
  }
};

Estimate estimate_of(const LinearFit& fit, std::size_t term, std::size_t samples);
// From seconds for each byte.
Estimate as_rate(const Estimate& slope);

// The terms are bytes and, unless it is given, the overhead. Empty without a rising slope.
std::optional<LinearFit> fit_times(const std::vector<TimedWork>& samples,
                                   std::optional<double> overhead);
// Holds the overhead, at the usual one or below, if the sizes cannot tell it from the rate.
Speed fit_speed(const std::vector<TimedWork>& samples, double usual_overhead);

}  // namespace splitsim
