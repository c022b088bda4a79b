#include "analysis/decisions/backtest.h"

#include <algorithm>
#include <cmath>

#include "sim/base/text.h"

namespace splitsim {

bool Forecast::holds() const {
  const double slack = figure->unit == Unit::kBytes     ? kMegabyte
                       : figure->unit == Unit::kSeconds ? 2
                                                        : 1;
  return std::abs(predicted - observed) <= std::max(observed / 10, slack);
}

Forecast forecast_of(std::string_view figure, const std::vector<double>& values, double observed) {
  const auto [low, high] = std::ranges::minmax(values);
  return {&figure_named(figure), *median_of({values.begin(), values.end()}), low, high, observed};
}

}  // namespace splitsim
