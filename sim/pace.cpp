#include "sim/pace.h"

#include <algorithm>
#include <cmath>

namespace splitsim {

void Pace::set_rate(Time from, double writes_per_second) {
  const Step step{from, writes_by(from), writes_per_second / kSecond};
  if (step.per_microsecond == steps_.back().per_microsecond) return;
  if (steps_.back().from == from) steps_.pop_back();
  steps_.push_back(step);
  peak_rate_ = std::max(peak_rate_, writes_per_second);
}

double Pace::writes_by(Time time) const {
  if (time <= 0) return 0;
  const Step& step = std::ranges::upper_bound(steps_, time, {}, &Step::from)[-1];
  return step.writes + static_cast<double>(time - step.from) * step.per_microsecond;
}

double Pace::rate_at(Time time) const {
  return std::ranges::upper_bound(steps_, time, {}, &Step::from)[-1].per_microsecond * kSecond;
}

Time Pace::time_of(double writes) const {
  if (writes > total() || total() == 0) return kNever;
  if (writes <= 0) return std::ranges::upper_bound(steps_, 0.0, {}, &Step::writes)[-1].from;
  const Step& step = std::ranges::lower_bound(steps_, writes, {}, &Step::writes)[-1];
  // Rounding error must not push a write that falls on a whole microsecond into the next.
  const double micros = (writes - step.writes) / step.per_microsecond;
  return step.from + static_cast<Time>(micros + 0.999);
}

}  // namespace splitsim
