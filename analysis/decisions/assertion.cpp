#include "analysis/decisions/assertion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/review.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// Higher is worse. `sign` is 1 for an upper limit, and -1 for a lower one.
double badness(const Figure& figure, std::optional<double> value, double sign) {
  return sign * value.value_or(figure.unit == Unit::kSeconds ? HUGE_VAL : -sign * HUGE_VAL);
}

bool breaks(const Figure& figure, std::optional<double> value, std::optional<double> limit,
            double sign) {
  return limit && badness(figure, value, sign) > sign * *limit;
}

Measurement measure_one(const Assertion& assertion, const RunResult& run, const Review& review) {
  const Figure& figure = *assertion.figure;
  const Period period = assertion.period;
  if (run.stopped_early && run.duration < period.to && figure.name != "simulated_seconds") {
    const auto so_far = figure_of(run.summary_of(assertion.table), figure.name);
    return {run.seed, period.is_whole_run() ? so_far : std::nullopt, run.duration, true};
  }
  const auto value_until = [&](Time time) {
    return value_of(figure, review.facts(assertion.table, {period.from, time}));
  };
  Measurement measured{run.seed, value_until(period.to)};
  const double sign = breaks(figure, measured.value, assertion.max, 1) ? 1 : -1;
  const std::optional<double> limit = sign > 0 ? assertion.max : assertion.min;
  if (!breaks(figure, measured.value, limit, sign)) return measured;

  measured.broke_limit_at = std::min(period.to, run.duration);
  std::vector<Time> times;
  for (const Checkpoint& checkpoint : run.checkpoints) {
    if (checkpoint.time > period.from && checkpoint.time < measured.broke_limit_at)
      times.push_back(checkpoint.time);
  }
  const auto crossing = std::ranges::partition_point(
      times, [&](Time time) { return !breaks(figure, value_until(time), limit, sign); });
  // A count starts below its lower limit, and a time that has not come yet is no fault so far.
  const bool never_in_bounds = crossing == times.begin() && (sign < 0 || !measured.value);
  if (crossing != times.end() && !never_in_bounds) measured.broke_limit_at = *crossing;
  return measured;
}

std::string subject_of(const Assertion& assertion) {
  const auto [from, to] = assertion.period;
  return (assertion.table < 0 ? "" : assertion.table_name + ": ") +
         std::string(assertion.figure->name) + (from > 0 ? " from " + print_duration(from) : "") +
         (to < kNever ? " until " + print_duration(to) : "");
}

}  // namespace

std::vector<Measurement> measure(const std::vector<Assertion>& assertions, const RunResult& run) {
  if (assertions.empty()) return {};
  const Review review(run);
  std::vector<Measurement> measurements;
  for (const Assertion& assertion : assertions)
    measurements.push_back(measure_one(assertion, run, review));
  return measurements;
}

Verdict judge(const Assertion& assertion, std::vector<Measurement> runs) {
  const Figure& figure = *assertion.figure;
  Verdict verdict{true, subject_of(assertion), subject_of(assertion)};
  const auto print = [&figure](std::optional<double> value) {
    return value && figure.unit == Unit::kShare ? fmt::format("{:.4g}%", 100 * *value)
                                                : print_figure(figure.unit, value);
  };
  const auto test = [&](double limit, double sign, const char* words) {
    const auto is_unknown = [sign](const Measurement& run) {
      return run.cut_short && (sign > 0 || !run.value);
    };
    const auto badness_of = [&](const Measurement& run) {
      return is_unknown(run) ? HUGE_VAL : badness(figure, run.value, sign);
    };
    std::ranges::sort(runs, {},
                      [&](const Measurement& run) { return std::pair(badness_of(run), run.seed); });
    const auto rank = static_cast<std::size_t>(
        std::ceil(assertion.quantile * static_cast<double>(runs.size()) - 1e-9));
    const Measurement& deciding = runs[std::max<std::size_t>(rank, 1) - 1];
    const double excess = badness_of(deciding) - sign * limit;
    verdict.holds &= excess <= 0;
    verdict.excess =
        std::max(verdict.excess, excess / std::max(std::abs(limit), grain_of(figure.unit)));
    verdict.name += fmt::format(", {} {}", words, print(limit));
    verdict.text += fmt::format(
        ", {} {}: {} with seed {}", words, print(limit),
        is_unknown(deciding) ? "the run was stopped for overload" : print(deciding.value),
        deciding.seed);
    if (excess > 0) verdict.text += ", broken at about " + print_duration(deciding.broke_limit_at);
  };
  if (assertion.min) test(*assertion.min, -1, "at least");
  if (assertion.max) test(*assertion.max, +1, "at most");
  return verdict;
}

}  // namespace splitsim
