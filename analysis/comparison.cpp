#include "analysis/comparison.h"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

#include "analysis/timing.h"

namespace splitsim {
namespace {

constexpr double kChanceOfAnyFalseFinding = 0.05;
constexpr double kSmallestShareThatMatters = 0.01;

constexpr std::array kComparedFigures = {"regions",
                                         "largest_region_bytes",
                                         "splits",
                                         "storms",
                                         "peak_splits_in_window",
                                         "peak_unfinished_splits_per_server",
                                         "hottest_server_share",
                                         "hotspot_time_share",
                                         "compacted_bytes",
                                         "longest_compaction_queue",
                                         "delayed_writes",
                                         "failed_writes",
                                         "failed_bulk_loads"};

template <auto Member>
Cost timed(std::string_view name, Unit unit, const std::vector<Timing>& timings) {
  Cost cost{name, unit, {}};
  for (const Timing& timing : timings) cost.by_seed.emplace_back(timing.*Member);
  return cost;
}

// A paired t-test.
bool stands_out(const std::vector<double>& differences, double mean, double chance) {
  const auto count = static_cast<double>(differences.size());
  double squares = 0;
  for (const double difference : differences) squares += (difference - mean) * (difference - mean);
  const boost::math::students_t distribution(count - 1);
  return std::abs(mean) >
         std::sqrt(squares / (count - 1) / count) * quantile(complement(distribution, chance / 2));
}

}  // namespace

std::optional<double> Cost::quantile(double share) const {
  std::vector<std::optional<double>> values = by_seed;
  std::ranges::sort(values, {}, [](const auto& value) { return value.value_or(HUGE_VAL); });
  const double place = share * static_cast<double>(values.size() - 1);
  const auto& below = values[static_cast<std::size_t>(std::floor(place))];
  const auto& above = values[static_cast<std::size_t>(std::ceil(place))];
  return below && above ? std::optional((*below + *above) / 2) : std::nullopt;
}

std::vector<Cost> costs_of(std::span<const RunResult> runs, const WallClock& clock,
                           DailyHours peak_hours) {
  std::vector<Cost> costs;
  for (const std::string_view name : kComparedFigures) {
    Cost& cost = costs.emplace_back(Cost{name, figure_named(name).unit, {}});
    for (const RunResult& run : runs) cost.by_seed.push_back(figure_of(run.summary, name));
  }
  std::vector<Timing> timings;
  for (const RunResult& run : runs) timings.push_back(timing_of(run, clock, peak_hours));
  using enum Unit;
  costs.insert(
      costs.end(),
      {timed<&Timing::peak_splits>("peak_hour_splits", kCount, timings),
       timed<&Timing::peak_compacted_bytes>("peak_hour_compacted_bytes", kBytes, timings),
       timed<&Timing::peak_delayed_writes>("peak_hour_delayed_writes", kCount, timings),
       timed<&Timing::catch_up_seconds>("catch_up_seconds", kSeconds, timings),
       timed<&Timing::catch_up_splits>("catch_up_splits", kCount, timings),
       timed<&Timing::catch_up_compacted_bytes>("catch_up_compacted_bytes", kBytes, timings),
       timed<&Timing::steady_splits_per_day>("steady_splits_per_day", kRate, timings),
       timed<&Timing::steady_compacted_bytes_per_day>("steady_compacted_bytes_per_day", kBytes,
                                                      timings)});
  return costs;
}

Change change_in(const Comparison& comparison, const Variant& variant, std::size_t cost) {
  const auto& before = comparison.variants.front().costs[cost].by_seed;
  const auto& after = variant.costs[cost].by_seed;
  if (before == after) return Change::kSame;
  if (comparison.seeds < kLeastSeedsForVerdict) return Change::kNoise;
  std::vector<double> differences;
  double level = 0;
  for (std::size_t seed = 0; seed < before.size(); ++seed) {
    const auto& from = before[seed];
    const auto& to = after[seed];
    if (!from || !to) return Change::kUnknown;
    differences.push_back(*to - *from);
    level += *from / comparison.seeds;
  }
  const double mean = std::reduce(differences.begin(), differences.end()) / comparison.seeds;
  const auto tests = static_cast<double>(variant.costs.size() * (comparison.variants.size() - 1));
  if (std::abs(mean) < kSmallestShareThatMatters * level ||
      !stands_out(differences, mean, kChanceOfAnyFalseFinding / tests))
    return Change::kNoise;
  return mean < 0 ? Change::kBetter : Change::kWorse;
}

}  // namespace splitsim
