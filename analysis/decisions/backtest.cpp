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

Forecast forecast_of(std::string_view figure, std::vector<double> values, double observed) {
  std::ranges::sort(values);
  const double median = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
  return {&figure_named(figure), median, values.front(), values.back(), observed};
}

}  // namespace splitsim
