#include "sim/pace.h"

#include <algorithm>

namespace splitsim {

void Pace::set_rate(Time from, double writes_per_second) {
  const Step step{from, writes_by(from), writes_per_second / kSecond};
  if (step.per_microsecond == steps_.back().per_microsecond) return;
  if (steps_.back().from == from) steps_.pop_back();
  steps_.push_back(step);
  peak_rate_ = std::max(peak_rate_, writes_per_second);
}

double Pace::rate_at(Time time) const {
  return last_step_that([time](const Step& step) { return step.from <= time; }).per_microsecond *
         kSecond;
}

Time Pace::begin() const {
  return total() == 0 ? kNever
                      : last_step_that([](const Step& step) { return step.writes <= 0; }).from;
}

}  // namespace splitsim
