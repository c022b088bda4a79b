#include "analysis/output/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/figures.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

double figure(const RunResult& run, std::string_view name) {
  return figure_of(run.summary, name).value_or(0);
}

std::string place_of(const RunResult& run, int table, const KeyRange& range) {
  constexpr std::size_t kLongestKey = 24;
  const auto shorten = [](const Key& key) {
    return key.size() > kLongestKey ? key.substr(0, kLongestKey) + "..." : key;
  };
  return run.tables[table].name + " " + print_range({shorten(range.start), shorten(range.end)});
}

std::string place_of(const RunResult& run, const Event& event) {
  return (event.region ? place_of(run, event.table, event.region->range) + " on " : "") +
         fmt::format("server {}", event.server);
}

// The event of a kind with the highest score, or null.
template <class Score>
const Event* worst_of(const RunResult& run, EventKind kind, Score score) {
  const Event* worst = nullptr;
  for (const Event& event : run.events) {
    if (event.kind == kind && (worst == nullptr || score(event) > score(*worst))) worst = &event;
  }
  return worst;
}

std::string on_stalls(const RunResult& run) {
  const Event* worst =
      worst_of(run, EventKind::kStall, [](const Event& event) { return event.count; });
  const double failed = figure(run, "failed_writes");
  if (failed == 0 && (worst == nullptr || worst->count < 1)) return "";
  std::string text;
  if (failed > 0)
    text = fmt::format("{} failed after all retries ({}). ", counted(failed, "write"),
                       print_percent(failed / (failed + run.tally.writes)));
  if (run.stopped_early)
    text += fmt::format("The cluster cannot take this rate, so the run was stopped at {}. ",
                        print_duration(run.duration));
  if (worst == nullptr) return text;
  return text + fmt::format("The worst stall held up {} from {} to {}, at {}: {}.",
                            counted(worst->count, "write"), print_duration(worst->began),
                            print_duration(worst->time), place_of(run, *worst), worst->reason);
}

std::string on_storms(const RunResult& run, Time window) {
  const std::string peak = fmt::format(
      "{} in {}", counted(figure(run, "peak_splits_in_window"), "split"), print_duration(window));
  if (run.storms.empty()) return figure(run, "splits") > 0 ? "None. At most " + peak + "." : "";
  const Storm& worst = *std::ranges::max_element(run.storms, {}, &Storm::splits);
  return fmt::format(
      "{}, with up to {}. {} began at {} and {} {}: {}, {} of them on server {}; {} rewritten, {} "
      "delayed. Cause: {}.",
      run.storms.size(), peak, run.storms.size() == 1 ? "It" : "The largest",
      print_duration(worst.start), worst.ended ? "lasted" : "was not over after",
      print_duration(worst.end - worst.start), counted(worst.splits, "split"),
      worst.worst_server_splits, worst.worst_server, print_bytes(worst.bytes_rewritten),
      counted(worst.delayed_writes, "write"), worst.reason);
}

std::string on_hotspots(const RunResult& run) {
  if (run.tally.writes <= 0 || run.servers < 2) return "";
  if (run.hotspots.empty())
    return fmt::format("None. The busiest server took {} of the writes.",
                       print_percent(figure(run, "hottest_server_share")));
  const Hotspot& worst = *std::ranges::max_element(run.hotspots, {}, &Hotspot::hot_time);
  return fmt::format(
      "{}, for {} of the run. {} was hot for {}{}, put up to {} of the writes on one server, and "
      "outlived {}: {}.",
      run.hotspots.size(), print_percent(figure(run, "hotspot_time_share")),
      place_of(run, worst.table, worst.range), print_duration(worst.hot_time),
      worst.daily ? " in all, returning every day" : "", print_percent(worst.peak_share),
      counted(worst.splits_survived, "split"), worst.advice);
}

std::string on_splits(const RunResult& run) {
  const auto first = std::ranges::find(run.events, EventKind::kSplit, &Event::kind);
  if (first == run.events.end())
    return fmt::format("None. The largest region reached {}.",
                       print_bytes(run.tally.largest_region_bytes));
  const std::string sizes =
      figure(run, "splits") > 1
          ? fmt::format(", at {} to {}", print_bytes(figure(run, "smallest_split_bytes")),
                        print_bytes(figure(run, "largest_split_bytes")))
          : "";
  return fmt::format("{}{}. The first came at {}, to {}: {}.", print_count(figure(run, "splits")),
                     sizes, print_duration(first->time), place_of(run, *first), first->reason);
}

// Fresh daughters are refused for a while after every split, which is no news.
std::string on_refusals(const RunResult& run) {
  const Event* worst = worst_of(run, EventKind::kSplitRefused,
                                [](const Event& event) { return event.time - event.began; });
  if (worst == nullptr) return "";
  const bool routine = worst->cause.starts_with("references") &&
                       worst->time - worst->began < std::min(15 * kMinute, run.duration / 5);
  if (routine) return "";
  return fmt::format("{} could not split for {} from {}: {}.", place_of(run, *worst),
                     print_duration(worst->time - worst->began), print_duration(worst->began),
                     worst->reason);
}

std::string on_loads(const RunResult& run) {
  if (run.loads.empty()) return "";
  const LoadReport& load = *std::ranges::max_element(run.loads, {}, [](const LoadReport& each) {
    return std::tuple(each.outcome != "loaded", each.splits, each.bytes);
  });
  std::string text = fmt::format(
      "{}{} at {}, for {}: {}.",
      run.loads.size() > 1 ? fmt::format("{}. The worst went into ", run.loads.size()) : "Into ",
      run.tables[load.table].name, print_duration(load.start),
      print_duration(load.end - load.start), load.reason);
  if (load.bytes == 0) return text;
  text += load.splits == 0
              ? " No split followed."
              : fmt::format(" {} followed, which rewrote {}.", counted(load.splits, "split"),
                            print_bytes(load.bytes_rewritten_by_splits));
  if (load.settled != kNever)
    return load.settled > load.end ? text + fmt::format(" The table settled {} after the start.",
                                                        print_duration(load.settled - load.start))
                                   : text;
  if (load.oversized_regions == 0) return text + " The table had not settled by the end.";
  return text + fmt::format(" At the end {} still oversized; for the first, {}.",
                            counted(load.oversized_regions, "region") +
                                (load.oversized_regions == 1 ? " is" : " are"),
                            load.next_check);
}

std::string on_merges(const RunResult& run) {
  const auto first = std::ranges::find(run.events, EventKind::kMerge, &Event::kind);
  if (first == run.events.end()) return "";
  std::string text =
      fmt::format("{}. The first came at {}: {}.", print_count(figure(run, "merges")),
                  print_duration(first->time), first->reason);
  const Timeline& timeline = run.timeline;
  const auto before =
      static_cast<std::size_t>(std::ranges::upper_bound(timeline.time, first->began) -
                               timeline.time.begin()) -
      1;
  if (run.servers > 1 && timeline.hottest_server_share[before] > 0 &&
      timeline.hottest_server_share.back() > 0) {
    text += fmt::format(" The hottest server took {} of the writes before it, and {} at the end.",
                        print_percent(timeline.hottest_server_share[before]),
                        print_percent(timeline.hottest_server_share.back()));
  }
  return text;
}

std::string on_moves(const RunResult& run) {
  std::map<std::string_view, double> by_cause;
  for (const Event& event : run.events) {
    if (event.kind == EventKind::kMove) ++by_cause[event.cause];
  }
  std::vector<std::string> counts;
  counts.reserve(by_cause.size());
  for (const auto& [cause, count] : by_cause)
    counts.push_back(fmt::format("{} ({})", print_count(count), cause));
  const Time offline = from_seconds(figure(run, "longest_offline_seconds"));
  const std::string outage =
      offline > 10 * kSecond
          ? fmt::format("A region was offline for up to {}.", print_duration(offline))
          : "";
  return counts.empty() ? outage
                        : std::string(trim(fmt::format("{}. {}", fmt::join(counts, ", "), outage)));
}

std::string on_work(const RunResult& run) {
  const Tally& tally = run.tally;
  std::vector<std::string> triggers;
  for (std::size_t i = 0; i < tally.flushed.size(); ++i) {
    const Output& output = tally.flushed.at(i);
    if (output.files == 0 || 20 * output.files < tally.all_flushed().files) continue;
    triggers.push_back(fmt::format("{} {} of {}", print_count(static_cast<double>(output.files)),
                                   kFlushTriggerNames.at(i),
                                   print_bytes(output.bytes / output.files)));
  }
  return fmt::format("{} accepted, {} delayed. {}{}. {} wrote {}; at most {} queued on a server.",
                     counted(figure(run, "writes"), "write"),
                     print_count(figure(run, "delayed_writes")),
                     counted(figure(run, "flushes"), "flush"),
                     triggers.empty() ? "" : fmt::format(" ({})", fmt::join(triggers, ", ")),
                     counted(figure(run, "compactions"), "compaction"),
                     print_bytes(tally.compacted.bytes), tally.longest_queue);
}

}  // namespace

std::vector<Finding> findings_of(const RunResult& run, Time storm_window) {
  std::vector<Finding> findings = {
      {run.tally.failed_writes >= 1 ? "Failures" : "Stalls", on_stalls(run)},
      {"Load", on_loads(run)},
      {"Storms", on_storms(run, storm_window)},
      {"Hotspots", on_hotspots(run)},
      {"Blocked", on_refusals(run)},
      {"Splits", on_splits(run)},
      {"Merges", on_merges(run)},
      {"Moves", on_moves(run)},
      {"Work", on_work(run)},
  };
  std::erase_if(findings, [](const Finding& finding) { return finding.text.empty(); });
  return findings;
}

}  // namespace splitsim
