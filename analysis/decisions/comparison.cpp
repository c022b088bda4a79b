#include "analysis/decisions/comparison.h"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <functional>
#include <numeric>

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

std::size_t costs_from_the_summary() { return kComparedFigures.size(); }

std::vector<Cost> costs_of(std::span<const RunResult> runs, std::span<const Timing> timings,
                           DailyHours peak_hours) {
  std::vector<Cost> costs;
  for (const std::string_view name : kComparedFigures)
    costs.push_back({name, figure_named(name).unit, figure_by_run(runs, name)});
  const auto add = [&](std::string_view name, Unit unit, auto measure) {
    Cost& cost = costs.emplace_back(Cost{name, unit, {}});
    for (const Timing& timing : timings) cost.by_seed.emplace_back(std::invoke(measure, timing));
  };
  const auto at_peak = [peak_hours](double HourlyWork::*work) {
    return [=](const Timing& timing) { return timing.within(peak_hours, work); };
  };
  using enum Unit;
  add("peak_hour_splits", kCount, at_peak(&HourlyWork::splits));
  add("peak_hour_compacted_bytes", kBytes, at_peak(&HourlyWork::compacted_bytes));
  add("peak_hour_delayed_writes", kCount, at_peak(&HourlyWork::delayed_writes));
  add("catch_up_seconds", kSeconds, &Timing::catch_up_seconds);
  add("catch_up_splits", kCount, &Timing::catch_up_splits);
  add("catch_up_compacted_bytes", kBytes, &Timing::catch_up_compacted_bytes);
  add("steady_splits_per_day", kRate, &Timing::steady_splits_per_day);
  add("steady_compacted_bytes_per_day", kBytes, &Timing::steady_compacted_bytes_per_day);
  return costs;
}

std::vector<const Variant*> leaders_in(const Comparison& comparison, std::size_t cost) {
  std::vector<const Variant*> leaders;
  for (const Variant& variant : comparison.variants) {
    const bool beaten = std::ranges::any_of(comparison.variants, [&](const Variant& other) {
      return change_between(comparison, other, variant, cost) == Change::kWorse;
    });
    if (!beaten && median_of(variant.costs[cost].by_seed)) leaders.push_back(&variant);
  }
  return leaders;
}

Change change_between(const Comparison& comparison, const Variant& base, const Variant& variant,
                      std::size_t cost) {
  const auto& before = base.costs[cost].by_seed;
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
