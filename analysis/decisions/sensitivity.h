#pragma once

// How a comparison's figures answer to its guesses, and whether its verdict survives them.
#include <optional>

#include "analysis/decisions/comparison.h"

namespace splitsim {

// A Latin hypercube: each guess takes every one of `count` even steps from -1 to 1 once.
std::vector<std::vector<double>> spread_points(std::size_t guesses, std::size_t count,
                                               std::uint64_t seed);

// A power law in the guesses.
struct Response {
  static constexpr double kLeastGoodFit = 0.6;

  bool varies = false;
  double fit = 0;  // the share of the variance that it predicts of points left out
  // By guess: what its whole range multiplies the figure by. Empty where the fit is poor, or the
  // effect is small or may be chance.
  std::vector<std::optional<double>> factors;

  bool is_poor() const { return varies && fit < kLeastGoodFit; }
};

Response response_of(const Sweep& sweep, std::size_t variant, std::size_t cost);

// What becomes of a win or a cost against the baseline. It is counted, and needs no fit.
struct Survival {
  int holds = 0;  // points; at the rest the two are level
  int reverses = 0;
  std::optional<std::size_t>
      turns_on;  // the guess that decides, if it reverses and a good fit says
};

// Empty unless the comparison found a win or a cost there.
std::optional<Survival> survival_of(const Comparison& comparison, std::size_t variant,
                                    std::size_t cost);

}  // namespace splitsim
