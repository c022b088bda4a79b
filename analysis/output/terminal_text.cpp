#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "analysis/figures.h"
#include "analysis/output/findings.h"
#include "analysis/output/formats.h"
#include "analysis/output/prose.h"
#include "analysis/study.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// The region count at even steps through the run, under their times.
std::string region_counts(const RunResult& run) {
  constexpr Time kSteps = 6;
  const Timeline& timeline = run.timeline;
  std::string times = fmt::format("{:{}}", "After", kIndent);
  std::string counts = fmt::format("{:{}}", "Regions", kIndent);
  std::string stored = fmt::format("{:{}}", "Stored", kIndent);
  for (Time step = run.duration > 0 ? 0 : kSteps; step <= kSteps; ++step) {
    const Time time = run.duration * step / kSteps;
    const auto row = static_cast<std::size_t>(std::ranges::upper_bound(timeline.time, time) -
                                              timeline.time.begin() - 1);
    const auto sum = [](const std::vector<std::int64_t>& by_table) {
      return std::accumulate(by_table.begin(), by_table.end(), 0.0);
    };
    times += fmt::format("{:>11}", print_duration(time));
    counts += fmt::format("{:>11}", print_count(sum(timeline.table_regions[row])));
    stored += fmt::format("{:>11}", print_bytes(sum(timeline.table_store_bytes[row])));
  }
  return times + "\n" + counts + "\n" + stored + "\n";
}

std::string by_table(const RunResult& run) {
  constexpr std::size_t kMostTables = 5;
  if (run.tables.size() < 2) return "";
  std::vector<const TableResult*> tables;
  for (const TableResult& table : run.tables) tables.push_back(&table);
  std::ranges::stable_sort(tables, std::greater(), [](const TableResult* table) {
    return figure_of(table->summary, "store_bytes");
  });
  std::vector<std::string> pieces;
  for (const TableResult* table : std::span(tables).first(std::min(kMostTables, tables.size()))) {
    const auto figure = [&](const char* name) {
      return figure_of(table->summary, name).value_or(0);
    };
    pieces.push_back(
        fmt::format("{}: {}, {}, {}", table->name, counted(figure("regions"), "region"),
                    counted(figure("splits"), "split"), print_bytes(figure("store_bytes"))));
  }
  if (tables.size() > kMostTables)
    pieces.push_back(fmt::format("and {} more", tables.size() - kMostTables));
  return paragraph("Tables", fmt::format("{}.", fmt::join(pieces, "; ")));
}

std::string one_run(const RunResult& run) {
  std::string text = region_counts(run) + "\n";
  for (const Finding& finding : findings_of(run)) text += paragraph(finding.topic, finding.text);
  return text + by_table(run);
}

std::string several_runs(const Study& study) {
  constexpr std::array kShown = {"regions",
                                 "store_bytes",
                                 "splits",
                                 "first_split_time",
                                 "storms",
                                 "peak_splits_in_window",
                                 "peak_splits_per_server",
                                 "peak_unfinished_splits_per_server",
                                 "hottest_server_share",
                                 "hotspot_time_share",
                                 "longest_hotspot_seconds",
                                 "largest_region_bytes",
                                 "most_regions_per_server",
                                 "longest_compaction_queue",
                                 "compacted_bytes",
                                 "delayed_writes",
                                 "failed_writes"};
  const Summary medians = median_summary(study);
  std::string text = fmt::format("{:34}{:>17}{:>17}{:>17}\n", "", "median", "lowest", "highest");
  for (const std::string_view name : kShown) {
    const Unit unit = figure_named(name).unit;
    const auto of_run = [&](const RunResult& run) {
      return figure_of(run.summary, name).value_or(HUGE_VAL);
    };
    const auto [lowest, highest] = std::ranges::minmax_element(study.runs, {}, of_run);
    text +=
        fmt::format("{:34}{:>17}{:>17}{:>17}\n", name, print_figure(unit, figure_of(medians, name)),
                    print_figure(unit, figure_of(lowest->summary, name)),
                    print_figure(unit, figure_of(highest->summary, name)));
  }
  return text + "\nRun one seed alone with --seed to read its reasons.\n";
}

}  // namespace

std::string to_terminal_text(const Study& study) {
  const RunResult& first = study.runs.front();
  const bool alone = study.runs.size() == 1;
  const std::string seeds = alone
                                ? fmt::format("seed {}", first.seed)
                                : fmt::format("seeds {} to {}", first.seed, study.runs.back().seed);
  const std::string title =
      fmt::format("{}: {} on {}, {}\n\n", study.scenario_name, print_duration(study.duration),
                  counted(first.servers, "server"), seeds);
  return for_terminal(title + (alone ? one_run(first) : several_runs(study)));
}

}  // namespace splitsim
