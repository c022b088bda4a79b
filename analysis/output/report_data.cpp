#include "analysis/output/report_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>
#include <span>
#include <utility>

#include "analysis/events.h"
#include "analysis/output/json_parts.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// In the whole page.
constexpr std::size_t kMostRuns = 6;
constexpr std::size_t kMostBands = 12;
constexpr std::size_t kMostTables = 16;
constexpr std::size_t kMostSplits = 2500;
// In one chart.
constexpr std::size_t kMostSteps = 400;
constexpr std::size_t kMostServerRows = 50;
constexpr std::size_t kMostMarks = 200;

using Rows = std::vector<std::vector<double>>;

std::size_t stride_for(std::size_t count, std::size_t most) {
  return std::max<std::size_t>(1, (count + most - 1) / most);
}

Json rounded(double value) { return number(to_number(fmt::format("{:.4g}", value))); }

std::string cut(const std::string& text, std::size_t most) {
  return text.size() > most ? text.substr(0, most) + "..." : text;
}

std::string short_key(const Key& key) { return cut(print_key(key), 28); }

// A letter for each cell: '#' for nothing, and then a seventh of a doubling apart up to `top`.
Json levels_json(const Rows& rates) {
  double top = 0;
  for (const auto& row : rates)
    top = std::accumulate(row.begin(), row.end(), top,
                          [](double a, double b) { return std::max(a, b); });
  Json rows = Json::array();
  for (const auto& row : rates) {
    std::string letters;
    for (const double rate : row) {
      const double level = rate > 0 ? std::round('~' + 7 * std::log2(rate / top)) : 0;
      letters += static_cast<char>(rate > 0 ? std::max<double>('$', level) : '#');
    }
    rows.push_back(letters);
  }
  return object("top", top, "rows", std::move(rows));
}

Json key_map_json(const KeyMap& map, const RunResult& run) {
  Rows rates = map.writes;
  Json keys = Json::array();
  for (std::size_t row = 0; row < rates.size(); ++row) {
    const double seconds = to_seconds(run.duration) / static_cast<double>(rates[row].size());
    for (double& writes : rates[row]) writes = seconds > 0 ? writes / seconds : 0;
    keys.push_back(short_key(map.row_starts[row]));
  }
  Json json = levels_json(rates);
  put(json, "edges", map.row_edges, "labels", std::move(keys));
  return json;
}

std::span<const FinalRegion> regions_of(const RunResult& run, int table) {
  return std::ranges::equal_range(run.regions, table, {},
                                  [](const FinalRegion& region) { return region.info->table; });
}

// Of each few neighbours, the nearest to its threshold.
Json sizes_json(std::span<const FinalRegion> regions) {
  const std::size_t stride = stride_for(regions.size(), kMostSteps);
  Json bars = Json::array();
  for (std::size_t first = 0; first < regions.size(); first += stride) {
    const FinalRegion& fullest = *std::ranges::max_element(
        regions.subspan(first, std::min(stride, regions.size() - first)), {},
        [](const FinalRegion& region) {
          return static_cast<double>(region.judged_bytes) / static_cast<double>(region.threshold);
        });
    bars.push_back({rounded(static_cast<double>(fullest.judged_bytes)),
                    rounded(static_cast<double>(fullest.threshold)),
                    short_key(fullest.info->range.start)});
  }
  return object("regions", regions.size(), "stride", stride, "bars", std::move(bars));
}

Json splits_json(const RunResult& run, int table, std::size_t stride) {
  const std::span<const FinalRegion> regions = regions_of(run, table);
  Json splits = Json::array();
  std::size_t seen = 0;
  for (const Event& event : run.events) {
    if (event.kind != EventKind::kSplit || event.table != table || seen++ % stride != 0) continue;
    const Key& key = key_of_split(event);
    const auto holder = std::ranges::partition_point(
        regions, [&key](const FinalRegion& region) { return !region.info->range.ends_after(key); });
    const bool is_a_boundary = holder->info->range.start == key;
    splits.push_back(
        object("time", to_seconds(event.time), "place",
               static_cast<double>(holder - regions.begin()) + (is_a_boundary ? 0 : 0.5), "lasts",
               is_a_boundary, "key", short_key(key), "server", event.server, "size", event.bytes,
               "threshold", rounded(static_cast<double>(event.threshold)), "reason",
               cut(event.reason, 400)));
  }
  return splits;
}

Json tables_json(const RunResult& run, std::size_t runs_in_page) {
  const std::span maps =
      std::span(run.key_maps).first(std::min(run.key_maps.size(), kMostTables / runs_in_page));
  const auto splits_of = [&run](int table) {
    return static_cast<std::size_t>(figure_of(run.summary_of(table), "splits").value_or(0));
  };
  Json tables = Json::array();
  for (const KeyMap& map : maps) {
    const std::size_t stride =
        stride_for(splits_of(map.table), kMostSplits / runs_in_page / maps.size());
    tables.push_back(object("name", cut(run.tables[map.table].name, 80), "map",
                            key_map_json(map, run), "sizes", sizes_json(regions_of(run, map.table)),
                            "splitCount", splits_of(map.table), "splits",
                            splits_json(run, map.table, stride)));
  }
  return tables;
}

// The most splits at once whose daughters held references, in each step.
std::vector<int> unfinished_splits(const RunResult& run, const std::vector<Time>& step_ends) {
  std::vector<std::pair<Time, int>> changes;
  for (const SplitRecord& split : trace_splits(run.events))
    changes.insert(changes.end(), {{split.event->time, 1}, {split.finished, -1}});
  std::ranges::sort(changes);
  std::vector<int> peaks;
  int now = 0;
  auto change = changes.begin();
  for (const Time end : step_ends) {
    int& peak = peaks.emplace_back(now);
    for (; change != changes.end() && change->first <= end; ++change)
      peak = std::max(peak, now += change->second);
  }
  return peaks;
}

std::vector<double> server_rates(const Timeline& timeline, std::size_t from, std::size_t to) {
  std::vector<double> rates(timeline.server_writes[to].begin(), timeline.server_writes[to].end());
  for (std::size_t server = 0; server < timeline.server_writes[from].size(); ++server)
    rates[server] -= static_cast<double>(timeline.server_writes[from][server]);
  for (double& rate : rates)
    rate /= to_seconds(std::max<Time>(1, timeline.time[to] - timeline.time[from]));
  return rates;
}

void add_course(Json& json, const RunResult& run) {
  const Timeline& timeline = run.timeline;
  const std::size_t last = timeline.time.size() - 1;
  const std::size_t servers_in_row =
      stride_for(timeline.server_writes[last].size(), kMostServerRows);
  Rows by_server(stride_for(timeline.server_writes[last].size(), servers_in_row));
  const auto regions_at = [&timeline](std::size_t row) {
    return std::reduce(timeline.table_regions[row].begin(), timeline.table_regions[row].end());
  };
  std::vector<Time> ends;
  Json steps = Json::array();
  for (std::size_t from = 0, to = 0; from < last; from = to) {
    to = std::min(last, from + stride_for(last, kMostSteps));
    std::vector<double> rates = server_rates(timeline, from, to);
    for (auto& row : by_server) row.push_back(0);
    for (std::size_t server = 0; server < rates.size(); ++server) {
      double& cell = by_server[server / servers_in_row].back();
      cell = std::max(cell, rates[server]);
    }
    std::ranges::sort(rates);
    std::int64_t queue = 0;
    for (std::size_t row = from + 1; row <= to; ++row)
      queue = std::max(queue, std::ranges::max(timeline.server_compaction_queue[row]));
    ends.push_back(timeline.time[to]);
    steps.push_back({to_seconds(ends.back()), regions_at(to), rounded(rates.back()),
                     rounded(rates[rates.size() / 2]), rounded(rates.front()), queue});
  }
  Json server_map = levels_json(by_server);
  put(server_map, "serversInRow", servers_in_row);
  put(json, "firstRegions", regions_at(0), "steps", std::move(steps), "unfinished",
      unfinished_splits(run, ends), "serverMap", std::move(server_map));
}

Json run_json(const Variant& variant, std::size_t runs_in_page) {
  const RunResult& run = variant.first_run.runs[0];
  Json storms = Json::array();
  for (const Storm& storm : run.storms | std::views::take(kMostMarks))
    storms.push_back({to_seconds(storm.start), to_seconds(storm.end), storm.splits, storm.reason});
  Json loads = Json::array();
  for (const LoadReport& load : run.loads | std::views::take(kMostMarks))
    loads.push_back(to_seconds(load.start));
  Json json =
      object("name", cut(variant.name, 120), "seed", std::to_string(run.seed), "duration",
             to_seconds(run.duration), "storms", std::move(storms), "loads", std::move(loads),
             "tableCount", run.tables.size(), "tables", tables_json(run, runs_in_page));
  add_course(json, run);
  return json;
}

Json bands_json(const Variant& variant) {
  Json kinds = Json::array();
  for (const auto& steps : variant.bands) {
    Json& band = kinds.emplace_back(Json::array());
    for (const auto& [low, middle, high] : steps)
      band.push_back({rounded(low), rounded(middle), rounded(high)});
  }
  return object("name", cut(variant.name, 120), "step",
                to_seconds(variant.first_run.duration) / kCurveSteps, "kinds", std::move(kinds));
}

}  // namespace

std::string report_data(const Comparison& comparison, std::size_t shown_first) {
  constexpr std::array kUnits = {"count", "bytes", "seconds", "share", "count"};
  std::vector<const Variant*> variants = {&comparison.variants[shown_first]};
  Time duration = 0;
  for (const Variant& variant : comparison.variants) {
    if (&variant != variants[0]) variants.push_back(&variant);
    duration = std::max(duration, variant.first_run.duration);
  }
  Json runs = Json::array();
  Json bands = Json::array();
  for (const Variant* variant : variants) {
    if (runs.size() < kMostRuns)
      runs.push_back(run_json(*variant, std::min(kMostRuns, variants.size())));
    if (bands.size() < kMostBands && (comparison.seeds > 1 || variants.size() > 1))
      bands.push_back(bands_json(*variant));
  }
  Json kinds = Json::array();
  for (const CurveKind& kind : curve_kinds())
    kinds.push_back(
        object("title", kind.title, "unit", kUnits.at(static_cast<std::size_t>(kind.unit))));
  return text_of(object("duration", to_seconds(duration), "seeds", comparison.seeds, "variantCount",
                        variants.size(), "bandKinds", std::move(kinds), "bands", std::move(bands),
                        "runs", std::move(runs)),
                 -1);
}

}  // namespace splitsim
