#include "cli/importing/forecasts.h"

#include <algorithm>
#include <numeric>

#include "cli/importing/miss_causes.h"

namespace splitsim {
namespace {

// A figure that a run lacks is a time that lies beyond its end.
std::vector<double> values_of(const Study& study, int table, std::string_view figure) {
  std::vector<double> values;
  for (const RunResult& run : study.runs)
    values.push_back(figure_of(run.summary_of(table), figure).value_or(to_seconds(study.duration)));
  return values;
}

std::vector<Forecast> forecasts_of(const Study& study, int index, const ObservedTable& table) {
  std::vector<Forecast> forecasts;
  const auto add = [&](std::string_view figure, double observed) {
    forecasts.push_back(forecast_of(figure, values_of(study, index, figure), observed));
  };
  const double splits = std::accumulate(table.splits.begin(), table.splits.end(), 0.0);
  add("splits", splits);
  add("regions", static_cast<double>(table.splits.size()) + splits - table.merges);
  if (!table.bytes.empty())
    add("store_bytes", std::accumulate(table.bytes.begin(), table.bytes.end(), 0.0));
  if (table.first_split) add("first_split_time", to_seconds(*table.first_split));
  return forecasts;
}

// For each table and each of its regions at the start, and then for each run.
struct RegionFate {
  std::vector<double> splits;
  double mean_bytes = 0;
};

std::vector<std::vector<RegionFate>> region_fates(const Study& study,
                                                  const ImportedCluster& start) {
  std::vector<std::vector<RegionFate>> fates;
  for (const ImportedTable& table : start.tables)
    fates.emplace_back(table.regions.size(), RegionFate{std::vector<double>(study.runs.size())});
  for (std::size_t run = 0; run < study.runs.size(); ++run) {
    for (const FinalRegion& region : study.runs[run].regions) {
      const ImportedTable& table = start.tables.at(region.info->table);
      const std::size_t origin = region_holding(table, region.info->range.start);
      RegionFate& fate = fates[region.info->table][origin];
      if (table.regions[origin].range.start != region.info->range.start) ++fate.splits[run];
      fate.mean_bytes += static_cast<double>(region.bytes) / static_cast<double>(study.runs.size());
    }
  }
  return fates;
}

// Over the tables that both times have, if each of them gives the figure.
void add_total(const Study& study, const std::vector<int>& indices, std::string_view figure,
               Backtest& backtest) {
  std::vector<double> values(study.runs.size());
  double observed = 0;
  const Forecast* worst = nullptr;
  std::string cause = "The tables' small errors add up.";
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const auto& [name, forecasts] = backtest.tables[i];
    const auto found = std::ranges::find(forecasts, &figure_named(figure), &Forecast::figure);
    if (found == forecasts.end()) return;
    observed += found->observed;
    std::ranges::transform(values, values_of(study, indices[i], figure), values.begin(),
                           std::plus());
    const auto error = [](const Forecast& each) {
      return std::abs(each.predicted - each.observed);
    };
    if (found->holds() || (worst != nullptr && error(*worst) >= error(*found))) continue;
    worst = &*found;
    cause = "Most of it is in " + name + ". " + found->cause;
  }
  Forecast& total = backtest.cluster.emplace_back(forecast_of(figure, values, observed));
  if (!total.holds()) total.cause = cause;
}

}  // namespace

Backtest judge(const Study& study, const ImportedScenario& start, const Observed& observed) {
  Backtest backtest{study.duration, static_cast<int>(study.runs.size())};
  const auto fates = region_fates(study, start.cluster);
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(observed.tables); ++index) {
    const ObservedTable& table = observed.tables[index];
    const ImportedTable& before = start.cluster.tables[index];
    if (!table.exists) continue;
    indices.push_back(index);
    const double writes = forecast_of("writes", values_of(study, index, "writes"), 0).predicted;
    const MissCauses causes(start, observed, index, writes / to_seconds(study.duration));
    backtest.tables.push_back({before.descriptor.name, forecasts_of(study, index, table)});
    for (Forecast& forecast : backtest.tables.back().forecasts) {
      if (!forecast.holds()) forecast.cause = causes.of_table(forecast);
    }
    for (std::size_t region = 0; region < table.splits.size(); ++region) {
      const RegionFate& fate = fates[index][region];
      Forecast splits = forecast_of("splits", fate.splits, table.splits[region]);
      if (splits.is_within_runs()) continue;
      splits.cause = causes.of_region(region, splits, fate.mean_bytes);
      backtest.regions.push_back({before.descriptor.name, before.regions[region].range, splits});
    }
  }
  if (indices.empty())
    throw InputError({}, "the earlier and the later exports have no table in common");
  for (const char* figure : {"splits", "regions", "store_bytes"})
    add_total(study, indices, figure, backtest);
  return backtest;
}

}  // namespace splitsim
