// The sections that say what to find out, as opposed to what to simulate.
#include <algorithm>
#include <optional>
#include <sstream>
#include <utility>

#include "input/limits.h"
#include "input/sections/scenario_sections.h"

namespace splitsim {
namespace {

template <class Read>
auto read_each(const std::optional<Value>& list, Read read) {
  std::vector<decltype(read(*list))> items;
  if (!list) return items;
  for (const Value& item : list->list()) items.push_back(read(item));
  if (items.empty()) list->reject("expected at least one value");
  return items;
}

std::vector<std::pair<Definition, double>> read_cost(const Value& cost) {
  std::vector<std::pair<Definition, double>> weights;
  std::istringstream terms(cost.text());
  for (std::string term; std::getline(terms, term, ',');) {
    const std::size_t equals = term.find('=');
    const auto weight = equals == std::string::npos ? 1 : to_number(trim(term.substr(equals + 1)));
    if (!weight || *weight <= 0 || *weight > 1e6)
      cost.reject("expected figures with weights above 0, as in \"splits=1,regions=2\"");
    weights.emplace_back(Definition{std::string(trim(term.substr(0, equals))), cost.origin()},
                         *weight);
  }
  if (weights.empty()) cost.reject("expected a figure");
  return weights;
}

}  // namespace

AnalysisSpec read_analysis(Section section, const Scenario& scenario) {
  constexpr Time kMostSamples = 1'000'000;
  const Time window =
      section.value("storm_window", "10min", "The window in which splits are counted.")
          .duration(kMillisecond);
  const auto splits = section.optional(
      "storm_splits",
      "Splits in one window that make a storm. Default: half the servers, at least 4.");
  const auto interval =
      section.optional("sample_interval",
                       "Between samples of load. Default: a 500th of the run, at most 15 minutes.");
  const std::string events =
      section.value("events", "main", "`all` adds each flush and compaction to the events.")
          .word({"main", "all"});
  const auto volume = section.optional("volume_range",
                                       "`[low, high]`: the factors on writes and loads that "
                                       "`compare --sensitivity` tries. Default: 0.75 and 1.33.");
  section.finish();
  const auto [least, most] =
      volume ? read_range(*volume, [](const Value& end) { return end.number(0.001, 1000); })
             : std::pair(0.75, 1.33);
  return {
      .storm_window = window,
      .storm_splits = splits ? static_cast<int>(splits->integer(1, limits::kRegions))
                             : std::max(4, (scenario.servers + 1) / 2),
      .sample_interval =
          interval ? interval->duration(std::max(kMillisecond, scenario.duration / kMostSamples))
                   : std::clamp(scenario.duration / 500, kBatchPeriod, 15 * kMinute),
      .reports_all_work = events == "all",
      .volume_range = {least, most},
  };
}

AssertionSpec read_assertion(Section& section, const Scenario& scenario) {
  allow_name(section);
  AssertionSpec assertion{section.required("metric", "A figure of the summary.").definition(), -1};
  if (const auto table =
          section.optional("table", "Take it from this table's summary. Default: the cluster's."))
    assertion.table = table_named(*table, scenario);
  if (const auto min = section.optional(
          "min", R"(The least allowed: a number, or text such as `"5GB"`, `"2h"` or `"40%"`.)"))
    assertion.min = min->definition();
  if (const auto max = section.optional("max", "The most allowed."))
    assertion.max = max->definition();
  assertion.quantile =
      section.value("quantile", "1", "The share of the runs that must keep the limits.")
          .number(0, 1);
  assertion.from =
      section.value("from", "0s", "Count only what happens from this time on.").duration();
  if (const auto to =
          section.optional("to", "And only before this time. Default: the end of the run.")) {
    assertion.to = to->duration();
    if (assertion.to <= assertion.from) to->reject("it must come after `from`");
  }
  section.finish();
  if (!assertion.min && !assertion.max)
    throw InputError(section.origin(), "the assertion needs a min or a max");
  assertion.origin = section.origin();
  return assertion;
}

TuneSpec read_tune(Section section, const Scenario& scenario) {
  const auto size = [](const Value& value) {
    return static_cast<std::int64_t>(value.size(kMegabyte));
  };
  const auto count = [](const Value& value) {
    return static_cast<int>(value.integer(0, limits::kRegions));
  };
  TuneSpec tune;
  if (const auto table = section.optional(
          "table", "The table to tune. Default: the one whose limit fails, or else the largest."))
    tune.table = table_named(*table, scenario);
  tune.policies =
      read_each(section.optional("policies",
                                 "The policies to try; [tuning](tune.md) has each list's default."),
                [](const Value& value) { return value.definition(); });
  tune.max_sizes = read_each(section.optional("max_sizes", "The maximum region sizes."), size);
  tune.regions = read_each(
      section.optional("regions",
                       "The numbers of regions to cut the table into; 0 leaves it as it is."),
      count);
  tune.thresholds =
      read_each(section.optional("thresholds", "The managed splitter's thresholds."), size);
  tune.budgets = read_each(section.optional("budgets", "Its budgets."), [](const Value& value) {
    return static_cast<int>(value.integer(1, limits::kRegions));
  });
  tune.periods = read_each(section.optional("periods", "Its periods."),
                           [](const Value& value) { return value.duration(100 * kMillisecond); });
  tune.cost = read_cost(section.value("cost", "compacted_bytes=4,regions=1",
                                      "The figures to keep low, with their weights."));
  section.finish();
  return tune;
}

}  // namespace splitsim
