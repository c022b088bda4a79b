#include "analysis/decisions/plan.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/base/text.h"

namespace splitsim {

std::string Plan::name() const {
  if (is_present()) return "as it is";
  std::string text = fmt::format("{} at {}", policy, print_bytes(size));
  if (is_managed())
    text += fmt::format(", {} every {}", splitter.budget, print_duration(splitter.every));
  if (!keys) return text;
  const auto count = static_cast<double>(keys->size());
  return text + ", " + (table_exists ? counted(count, "cut") : counted(count + 1, "region")) +
         (keys_follow_writes ? " by writes" : "");
}

double CostFormula::of(const std::vector<RunResult>& runs) const {
  double sum = 0;
  double weight_in_all = 0;
  for (const RunResult& run : runs) {
    for (const auto& [figure, weight] : weights) {
      // A time that never came is at least as long as the run.
      const double value =
          figure_of(run.summary, figure->name)
              .value_or(figure->unit == Unit::kSeconds ? to_seconds(run.duration) : 0);
      sum += (figure->worse == Worse::kLess ? -weight : weight) *
             std::log(value + grain_of(figure->unit));
      weight_in_all += weight;
    }
  }
  return std::exp(sum / weight_in_all);
}

std::string CostFormula::text() const {
  std::vector<std::string> pieces;
  for (const auto& [figure, weight] : weights)
    pieces.push_back(fmt::format("{}={}", figure->name, weight));
  return fmt::format("{}", fmt::join(pieces, ","));
}

}  // namespace splitsim
