#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/decisions/backtest.h"
#include "analysis/output/formats.h"
#include "analysis/output/json_parts.h"
#include "analysis/output/prose.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

std::string rows(std::string_view title, const std::vector<Forecast>& forecasts) {
  std::string text =
      fmt::format("\n{:24}{:>12}{:>24}{:>12}\n", title, "predicted", "over the runs", "observed");
  for (const Forecast& each : forecasts) {
    const auto shown = [&each](double value) { return print_figure(each.figure->unit, value); };
    text += fmt::format("  {:22}{:>12}{:>24}{:>12}{}\n", each.figure->name, shown(each.predicted),
                        shown(each.low) + " to " + shown(each.high), shown(each.observed),
                        each.holds() ? "" : "  MISS");
  }
  std::string_view last;
  for (const Forecast& each : forecasts) {
    if (!each.cause.empty() && std::exchange(last, each.cause) != each.cause)
      text += paragraph("  Cause", each.cause);
  }
  return text;
}

Json json_of(const Forecast& forecast) {
  return {{"predicted", number(forecast.predicted)},
          {"low", number(forecast.low)},
          {"high", number(forecast.high)},
          {"observed", number(forecast.observed)},
          {"holds", forecast.holds()},
          {"cause", forecast.cause.empty() ? Json() : Json(forecast.cause)}};
}

Json json_of(const std::vector<Forecast>& forecasts) {
  Json members = Json::object();
  for (const Forecast& each : forecasts) members[std::string(each.figure->name)] = json_of(each);
  return members;
}

}  // namespace

std::string to_terminal_text(const Backtest& backtest) {
  constexpr std::size_t kShown = 10;
  std::string text = fmt::format(
      "Predicted {} ahead, in {}: {} of the cluster's {} figures lie within the margin.\n",
      print_duration(backtest.duration), counted(backtest.runs, "run"),
      std::ranges::count_if(backtest.cluster, &Forecast::holds), backtest.cluster.size());
  if (backtest.tables.size() > 1) text += rows("All tables", backtest.cluster);
  for (const TableForecasts& table : backtest.tables) text += rows(table.name, table.forecasts);
  if (!backtest.regions.empty()) text += "\nRegions that split as in no run:\n";
  for (std::size_t i = 0; i < std::min(kShown, backtest.regions.size()); ++i) {
    const auto& [table, range, splits] = backtest.regions[i];
    text += fmt::format("  {} {}: {:g} predicted, {:g} observed\n", table, print_range(range),
                        splits.predicted, splits.observed) +
            paragraph("", splits.cause);
  }
  if (backtest.regions.size() > kShown)
    text += fmt::format("  and {} more, which --json lists\n", backtest.regions.size() - kShown);
  return for_terminal(text);
}

std::string to_json(const Backtest& backtest) {
  Json tables = Json::object();
  for (const TableForecasts& table : backtest.tables) tables[table.name] = json_of(table.forecasts);
  Json regions = Json::array();
  for (const RegionMiss& miss : backtest.regions) {
    Json splits = json_of(miss.splits);
    splits.erase("holds");
    regions.push_back({{"table", miss.table},
                       {"start_key", print_key(miss.range.start)},
                       {"end_key", print_key(miss.range.end)},
                       {"splits", splits}});
  }
  const Json result = {{"format_version", kFormatVersion},
                       {"duration", to_seconds(backtest.duration)},
                       {"runs", backtest.runs},
                       {"summary", json_of(backtest.cluster)},
                       {"tables", tables},
                       {"missed_regions", regions},
                       {"warnings", backtest.warnings}};
  return text_of(result);
}

}  // namespace splitsim
