#include "analysis/decisions/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "analysis/decisions/least_squares.h"
#include "sim/base/random.h"

namespace splitsim {
namespace {

constexpr double kStandardErrors = 3.5;
constexpr double kSmallestFactorThatMatters = 1.05;

// Empty if some point has no value.
std::vector<double> logarithms(const Cost& cost) {
  std::vector<double> values;
  for (const auto& value : cost.by_seed) {
    if (!value) return {};
    values.push_back(std::log(*value + grain_of(cost.unit)));
  }
  return values;
}

Response fit_response(const Sweep& sweep, const std::vector<double>& logs) {
  Response response{.factors = std::vector<std::optional<double>>(sweep.guesses.size())};
  if (logs.empty()) return response;
  const auto [lowest, highest] = std::ranges::minmax(logs);
  response.varies = std::exp(highest - lowest) >= kSmallestFactorThatMatters;
  std::vector<std::vector<double>> terms = sweep.points;
  for (std::vector<double>& row : terms) row.push_back(1);
  const std::optional<LinearFit> fit = fit_linear(terms, logs);
  if (!fit || !response.varies) return response;
  response.fit = fit->predicted_share;
  for (std::size_t guess = 0; guess < sweep.guesses.size() && !response.is_poor(); ++guess) {
    const double slope = fit->coefficients[guess];
    if (std::abs(slope) > kStandardErrors * fit->standard_errors[guess] &&
        std::exp(2 * std::abs(slope)) >= kSmallestFactorThatMatters)
      response.factors[guess] = std::exp(2 * slope);
  }
  return response;
}

}  // namespace

std::vector<std::vector<double>> spread_points(std::size_t guesses, std::size_t count,
                                               std::uint64_t seed) {
  Random random = Random(seed).fork("sweep");
  std::vector<double> steps;
  for (std::size_t step = 0; step < count; ++step)
    steps.push_back(2 * static_cast<double>(step) / static_cast<double>(count - 1) - 1);
  std::vector<std::vector<double>> points(count);
  for (std::size_t guess = 0; guess < guesses; ++guess) {
    random.shuffle(steps);
    for (std::size_t point = 0; point < count; ++point) points[point].push_back(steps[point]);
  }
  return points;
}

Response response_of(const Sweep& sweep, std::size_t variant, std::size_t cost) {
  return fit_response(sweep, logarithms(sweep.costs[variant][cost]));
}

std::optional<Survival> survival_of(const Comparison& comparison, std::size_t variant,
                                    std::size_t cost) {
  const Change change = change_in(comparison, comparison.variants[variant], cost);
  const Sweep& sweep = *comparison.sweep;
  const std::vector<double> before = logarithms(sweep.costs[0][cost]);
  std::vector<double> gaps = logarithms(sweep.costs[variant][cost]);
  if ((change != Change::kBetter && change != Change::kWorse) || before.empty() || gaps.empty())
    return std::nullopt;

  Survival survival;
  for (std::size_t point = 0; point < gaps.size(); ++point) {
    gaps[point] -= before[point];
    if (gaps[point] != 0)
      ++((gaps[point] < 0) == (change == Change::kBetter) ? survival.holds : survival.reverses);
  }
  if (survival.reverses == 0) return survival;
  const Response response = fit_response(sweep, gaps);
  const auto strongest = std::ranges::max_element(response.factors, {}, [](const auto& factor) {
    return std::abs(std::log(factor.value_or(1)));
  });
  if (*strongest) survival.turns_on = strongest - response.factors.begin();
  return survival;
}

}  // namespace splitsim
