#pragma once

#include <algorithm>
#include <vector>

#include "sim/base/time.h"

namespace splitsim {

// How many writes a stream has made by each moment: a rate that is constant between changes.
class Pace {
 public:
  // Calls must come in order of time. The rate is 0 before the first, and the last must set 0.
  void set_rate(Time from, double writes_per_second);

  double writes_by(Time time) const {
    if (time <= 0) return 0;
    const Step& step = last_step_that([time](const Step& each) { return each.from <= time; });
    return step.writes + static_cast<double>(time - step.from) * step.per_microsecond;
  }
  double rate_at(Time time) const;  // in writes a second
  // The first moment by which there are this many writes, or kNever.
  Time time_of(double writes) const {
    if (writes > total() || total() == 0) return kNever;
    if (writes <= 0) return begin();
    const Step& step = last_step_that([writes](const Step& each) { return each.writes < writes; });
    // Rounding error must not push a write that falls on a whole microsecond into the next.
    return step.from + static_cast<Time>((writes - step.writes) / step.per_microsecond + 0.999);
  }

  double total() const { return steps_.back().writes; }
  double peak_rate() const { return peak_rate_; }
  Time begin() const;
  Time end() const { return steps_.back().from; }

 private:
  struct Step {
    Time from;
    double writes;  // by `from`
    double per_microsecond;
  };

  // The first step must hold. Most lookups end there, as most rates are steady.
  template <class Predicate>
  const Step& last_step_that(Predicate holds) const {
    const Step* last = steps_.data();
    if (last == &steps_.back() || !holds(last[1])) return *last;
    return std::ranges::partition_point(steps_, holds)[-1];
  }

  std::vector<Step> steps_ = {{0, 0, 0}};
  double peak_rate_ = 0;
};

}  // namespace splitsim
