#include "workloads/rate.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace splitsim {
namespace {

// A value that holds from some moment until another.
struct Stretch {
  double value;
  Time until;
};

Stretch base_rate(const std::vector<RateSpec::Point>& points, Time time) {
  constexpr Time kRampSteps = 1000;
  const auto next = std::ranges::upper_bound(points, time, {}, &RateSpec::Point::at);
  const RateSpec::Point& last = next[-1];
  if (next == points.end()) return {last.rate, kNever};
  if (!next->ramp) return {last.rate, next->at};
  const Chore steps{last.at, std::max<Time>(1, (next->at - last.at) / kRampSteps)};
  const Time until = std::min(next->at, steps.next_after(time));
  const double middle = to_seconds(steps.last_until(time) + until) / 2;
  return {std::lerp(last.rate, next->rate,
                    (middle - to_seconds(last.at)) / to_seconds(next->at - last.at)),
          until};
}

Stretch daily_factor(const std::vector<double>& factors, const WallClock& clock, Time time) {
  if (factors.empty()) return {1, kNever};
  const Time parts = std::ssize(factors);
  const Time of_day = clock.time_of_day(time);
  const Time part = of_day * parts / kDay;
  return {factors[part], time - of_day + ((part + 1) * kDay + parts - 1) / parts};
}

Stretch burst_factor(const std::optional<RateSpec::Burst>& burst, Time time) {
  if (!burst) return {1, kNever};
  if (time < burst->first) return {1, burst->first};
  const Time began = Chore{burst->first, burst->every}.last_until(time);
  return time < began + burst->length ? Stretch{burst->factor, began + burst->length}
                                      : Stretch{1, began + burst->every};
}

}  // namespace

Pace make_pace(const RateSpec& rate, Time stop, const WallClock& clock) {
  Pace pace;
  Time time = rate.points.front().at;
  while (time < stop) {
    const Stretch base = base_rate(rate.points, time);
    const Stretch daily = daily_factor(rate.daily, clock, time);
    const Stretch burst = burst_factor(rate.burst, time);
    pace.set_rate(time, base.value * daily.value * burst.value);
    time = std::min({stop, base.until, daily.until, burst.until});
  }
  pace.set_rate(time, 0);
  return pace;
}

}  // namespace splitsim
