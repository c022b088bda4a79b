#pragma once

#include <optional>
#include <vector>

namespace splitsim {

struct LinearFit {
  std::vector<double> coefficients;
  std::vector<double> standard_errors;
  // The share of the variance that the fit predicts of each observation when made without it.
  double predicted_share;
};

// Ordinary least squares, with one row of terms for each observation. A constant term must be among
// them. Empty unless there are more observations than terms, and they tell the terms apart.
std::optional<LinearFit> fit_linear(const std::vector<std::vector<double>>& terms,
                                    const std::vector<double>& observed);

}  // namespace splitsim
