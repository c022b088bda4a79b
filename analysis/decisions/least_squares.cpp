#include "analysis/decisions/least_squares.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>

namespace splitsim {

std::optional<LinearFit> fit_linear(const std::vector<std::vector<double>>& terms,
                                    const std::vector<double>& observed) {
  if (terms.empty() || terms.size() <= terms[0].size()) return std::nullopt;
  const Eigen::Index rows = std::ssize(terms);
  const Eigen::Index columns = std::ssize(terms[0]);
  Eigen::MatrixXd design(rows, columns);
  for (Eigen::Index row = 0; row < rows; ++row)
    design.row(row) = Eigen::RowVectorXd::Map(terms[row].data(), columns);
  const auto response = Eigen::VectorXd::Map(observed.data(), rows);

  // Terms may differ by many orders of magnitude, as bytes and a constant do.
  const Eigen::VectorXd scale = design.colwise().norm().transpose();
  if (scale.minCoeff() == 0) return std::nullopt;
  design *= scale.cwiseInverse().asDiagonal();
  const Eigen::LDLT<Eigen::MatrixXd> normal(design.transpose() * design);
  if (normal.vectorD().minCoeff() < 1e-12) return std::nullopt;
  const Eigen::MatrixXd inverse = normal.solve(Eigen::MatrixXd::Identity(columns, columns));

  const Eigen::VectorXd scaled = inverse * (design.transpose() * response);
  const Eigen::ArrayXd residuals = response - design * scaled;
  const Eigen::ArrayXd leverage = (design * inverse).cwiseProduct(design).rowwise().sum();
  const double variance = residuals.square().sum() / static_cast<double>(rows - columns);
  const double total = (response.array() - response.mean()).square().sum();
  const double unpredicted = (residuals / (1 - leverage).max(1e-12)).square().sum();

  LinearFit fit{.predicted_share = total > 0 ? std::max(0.0, 1 - unpredicted / total) : 1};
  for (Eigen::Index term = 0; term < columns; ++term) {
    fit.coefficients.push_back(scaled[term] / scale[term]);
    fit.standard_errors.push_back(std::sqrt(variance * inverse(term, term)) / scale[term]);
  }
  return fit;
}

}  // namespace splitsim
