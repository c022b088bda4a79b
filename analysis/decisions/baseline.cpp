#include "analysis/decisions/baseline.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <optional>

namespace splitsim {
namespace {

// With ten seeds on each side, chance takes one figure in 2,500 this far for the worse.
constexpr double kStandardErrors = 5;
constexpr double kSmallestShareThatMatters = 0.02;

std::optional<Spread> spread_of(const std::vector<RunResult>& runs, int table,
                                std::string_view figure) {
  std::vector<double> values;
  for (const auto& value : figure_by_run(runs, figure, table)) {
    if (value) values.push_back(*value);
  }
  if (2 * values.size() <= runs.size()) return std::nullopt;
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return Spread{mean, std::sqrt(squares / std::max(1.0, count - 1))};
}

std::string print_mean(Unit unit, std::optional<double> mean) {
  return mean && unit == Unit::kCount && *mean < 100 ? fmt::format("{:.3g}", *mean)
                                                     : print_figure(unit, mean);
}

// `seeds_factor` turns the deviation of one run into that of the difference of the means.
Verdict judge_figure(const Figure& figure, const std::optional<Spread>& before,
                     const std::optional<Spread>& after, double seeds_factor, bool any_change) {
  const auto mean = [](const std::optional<Spread>& spread) {
    return spread ? std::optional(spread->mean) : std::nullopt;
  };
  Verdict verdict{.holds = true,
                  .text = fmt::format("was {}, is {}", print_mean(figure.unit, mean(before)),
                                      print_mean(figure.unit, mean(after)))};
  if (!before || !after) {
    const bool never_comes_now =
        before && figure.unit == Unit::kSeconds && figure.worse == Worse::kMore;
    verdict.holds = (!before && !after) || !(any_change || never_comes_now);
    return verdict;
  }
  const double tolerance =
      std::max({kStandardErrors * seeds_factor * before->deviation,
                kSmallestShareThatMatters * before->mean, grain_of(figure.unit) / 2});
  const double change = after->mean - before->mean;
  const bool is_worse = figure.worse == (change > 0 ? Worse::kMore : Worse::kLess);
  verdict.holds = std::abs(change) <= tolerance || !(any_change || is_worse);
  verdict.text += ", and may move by " + print_mean(figure.unit, tolerance);
  return verdict;
}

}  // namespace

Baseline baseline_of(const std::vector<RunResult>& runs) {
  Baseline baseline{static_cast<int>(runs.size()), {}};
  const std::vector<TableResult>& tables = runs[0].tables;
  for (int table = -1; table < (tables.size() > 1 ? std::ssize(tables) : 0); ++table) {
    Spreads& spreads = baseline.scopes[table < 0 ? "" : tables[table].name];
    for (const Figure& figure : figures())
      spreads[std::string(figure.name)] = spread_of(runs, table, figure.name);
  }
  return baseline;
}

std::vector<Verdict> judge(const Baseline& stored, const Baseline& now, bool any_change) {
  const double seeds_factor = std::sqrt(1.0 / stored.runs + 1.0 / now.runs);
  std::vector<Verdict> verdicts;
  for (const auto& [scope, before] : stored.scopes) {
    const std::string prefix = scope.empty() ? "" : scope + ": ";
    const auto after = now.scopes.find(scope);
    if (after == now.scopes.end()) {
      verdicts.push_back({false, prefix + "baseline",
                          prefix + "the scenario's tables are no longer those of the baseline"});
      continue;
    }
    for (const Figure& figure : figures()) {
      const std::string name(figure.name);
      if (!before.contains(name)) continue;
      Verdict& verdict = verdicts.emplace_back(
          judge_figure(figure, before.at(name), after->second.at(name), seeds_factor, any_change));
      verdict.name = fmt::format("{}{} against the baseline", prefix, name);
      verdict.text = fmt::format("{}{} {}", prefix, name, verdict.text);
    }
  }
  return verdicts;
}

}  // namespace splitsim
