#pragma once

#include <vector>

#include "sim/base/time.h"

namespace splitsim {

// How many writes a stream has made by each moment: a rate that is constant between changes.
class Pace {
 public:
  // Calls must come in order of time. The rate is 0 before the first, and the last must set 0.
  void set_rate(Time from, double writes_per_second);

  double writes_by(Time time) const;
  double rate_at(Time time) const;  // in writes a second
  // The first moment by which there are this many writes, or kNever.
  Time time_of(double writes) const;

  double total() const { return steps_.back().writes; }
  double peak_rate() const { return peak_rate_; }
  Time begin() const { return time_of(0); }
  Time end() const { return steps_.back().from; }

 private:
  struct Step {
    Time from;
    double writes;  // by `from`
    double per_microsecond;
  };

  std::vector<Step> steps_ = {{0, 0, 0}};
  double peak_rate_ = 0;
};

}  // namespace splitsim
