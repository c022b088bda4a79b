#include "analysis/assertion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace splitsim {

Verdict judge(const Assertion& assertion, const std::vector<RunResult>& runs) {
  const Figure& figure = *assertion.figure;
  const auto value_of = [&](const RunResult* run) {
    return figure_of(run->summary_of(assertion.table), figure.name);
  };
  const std::string subject =
      (assertion.table < 0 ? "" : runs[0].tables[assertion.table].name + ": ") +
      std::string(figure.name);
  Verdict verdict{true, subject, subject};
  const auto print = [&figure](std::optional<double> value) {
    return value && figure.unit == Unit::kShare ? fmt::format("{:.4g}%", 100 * *value)
                                                : print_figure(figure.unit, value);
  };
  const auto test = [&](double limit, double sign, const char* words) {
    const auto badness = [&](const RunResult* run) {
      return sign *
             value_of(run).value_or(figure.unit == Unit::kSeconds ? HUGE_VAL : -sign * HUGE_VAL);
    };
    std::vector<const RunResult*> sorted;
    sorted.reserve(runs.size());
    for (const RunResult& run : runs) sorted.push_back(&run);
    std::ranges::stable_sort(sorted, {}, badness);
    const auto rank = static_cast<std::size_t>(
        std::ceil(assertion.quantile * static_cast<double>(runs.size()) - 1e-9));
    const RunResult* deciding = sorted[std::max<std::size_t>(rank, 1) - 1];
    verdict.holds &= badness(deciding) <= sign * limit;
    verdict.name += fmt::format(", {} {}", words, print(limit));
    verdict.text += fmt::format(", {} {}: {} with seed {}", words, print(limit),
                                print(value_of(deciding)), deciding->seed);
  };
  if (assertion.min) test(*assertion.min, -1, "at least");
  if (assertion.max) test(*assertion.max, +1, "at most");
  return verdict;
}

}  // namespace splitsim
