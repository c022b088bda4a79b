#include "analysis/output/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/events.h"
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

// The event with the highest score above 0, or null.
template <class Score>
const Event* worst_of(const RunResult& run, Score score) {
  const auto worst = std::ranges::max_element(run.events, {}, score);
  return worst != run.events.end() && score(*worst) > 0 ? &*worst : nullptr;
}

std::string on_failures(const RunResult& run) {
  const double failed = figure(run, "failed_writes");
  if (failed == 0) return "";
  return fmt::format(
      "{} failed after all retries ({}).{}", counted(failed, "write"),
      print_percent(failed / (failed + run.tally.writes)),
      run.stopped_early
          ? fmt::format(" The cluster cannot take this rate, so the run was stopped at {}.",
                        print_duration(run.duration))
          : "");
}

std::string on_stalls(const RunResult& run) {
  const Event* worst = worst_of(run, [](const Event& event) {
    return event.kind == EventKind::kStall ? event.count - 0.5 : 0;
  });
  if (worst == nullptr) return "";
  return fmt::format("The worst held up {} from {} to {}, at {}: {}.",
                     counted(worst->count, "write"), print_duration(worst->began),
                     print_duration(worst->time), place_of(run, *worst), worst->reason);
}

std::string on_outages(const RunResult& run) {
  constexpr Time kLong = 10 * kSecond;
  const Event* worst = worst_of(run, [](const Event& event) {
    return reopens_region(event.kind) ? event.time - event.began - kLong : 0;
  });
  const FinalRegion& stuck =
      *std::ranges::min_element(run.regions, {}, &FinalRegion::in_transition_since);
  std::string text;
  if (stuck.in_transition_since < run.duration - kLong) {
    text = fmt::format("{} has been in transition since {}, and at the end {}.",
                       place_of(run, stuck.info->table, stuck.info->range),
                       print_duration(stuck.in_transition_since), stuck.transition);
  } else if (worst != nullptr) {
    text = fmt::format("{} was offline for {} from {}, for a {}: {}.",
                       place_of(run, worst->table, worst->region->range),
                       print_duration(worst->time - worst->began), print_duration(worst->began),
                       name_of(worst->kind), worst->reason);
  }
  const bool held_up = run.longest_held_up_chores > 1;
  if (held_up)
    text += fmt::format(
        " Regions in transition made the balancer skip {} in a row, and would stop the normalizer "
        "too.",
        counted(run.longest_held_up_chores, "run"));
  return std::string(trim(text));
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
  if (load.settled == kNever) return text + " The table had not settled by the end.";
  return load.settled > load.end ? text + fmt::format(" The table settled {} after the start.",
                                                      print_duration(load.settled - load.start))
                                 : text;
}

std::string on_storms(const RunResult& run) {
  const std::string peak =
      fmt::format("{} in {}", counted(figure(run, "peak_splits_in_window"), "split"),
                  print_duration(run.storm_rules.window));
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

// A region that is a little over its threshold, and waits for its next flush, is no news.
std::string on_oversized(const RunResult& run) {
  const auto size_if_oversized = [](const FinalRegion& region) {
    return region.oversized && region.references == 0 ? region.bytes : 0;
  };
  const FinalRegion& largest = *std::ranges::max_element(run.regions, {}, size_if_oversized);
  if (size_if_oversized(largest) == 0 ||
      (largest.checked_soon && largest.bytes < 2 * largest.threshold))
    return "";
  return fmt::format("{} at the end. The largest is {}, with {} against {}: {}.",
                     counted(figure(run, "oversized_regions"), "region"),
                     place_of(run, largest.info->table, largest.info->range),
                     print_bytes(largest.bytes), print_bytes(largest.threshold),
                     largest.next_check);
}

std::string on_refusals(const RunResult& run) {
  std::map<std::pair<const RegionInfo*, std::string_view>, Time> first_of_splitter;
  const Event* worst = nullptr;
  Time longest = -1;
  for (const Event& event : run.events) {
    if (event.kind != EventKind::kSplitRefused) continue;
    const Time began =
        event.setting.empty()
            ? event.began
            : first_of_splitter.try_emplace({event.region.get(), event.cause}, event.began)
                  .first->second;
    const bool routine =
        event.cause == "references_not_archived" ||
        (event.cause == "references" && is_routine_wait(event.time - began, run.duration));
    if (routine || event.time - began <= longest) continue;
    worst = &event;
    longest = event.time - began;
  }
  if (worst == nullptr) return "";
  const std::string wait = worst->cause == "references"
                               ? fmt::format(" Compactions waited up to {} in a queue.",
                                             print_duration(run.tally.longest_compaction_wait))
                               : "";
  return fmt::format("{}, at {} against a threshold of {}, could not split for {} from {}: {}.{}",
                     place_of(run, *worst), print_bytes(worst->bytes),
                     print_bytes(worst->threshold), print_duration(longest),
                     print_duration(worst->time - longest), blocker_in(*worst), wait);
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

std::string on_merges(const RunResult& run) {
  const auto first = std::ranges::find(run.events, EventKind::kMerge, &Event::kind);
  if (first == run.events.end()) return "";
  std::string text =
      fmt::format("{}. The first came at {}: {}.", print_count(figure(run, "merges")),
                  print_duration(first->time), first->reason);
  const std::vector<double>& shares = run.timeline.hottest_server_share;
  const auto before = shares.begin() + (std::ranges::upper_bound(run.timeline.time, first->began) -
                                        run.timeline.time.begin() - 1);
  if (run.servers > 1 && *before > 0) {
    text += fmt::format(
        " The hottest server took {} of the writes before it, up to {} after it, and {} at the "
        "end.",
        print_percent(*before), print_percent(*std::max_element(before, shares.end())),
        print_percent(shares.back()));
  }
  return text;
}

std::string on_moves(const RunResult& run) {
  const std::map<std::string_view, std::string_view> words = {
      {"balancer", "by the balancer"},
      {"operator", "by the operator"},
      {"server_crashed", "after a crash"},
      {"server_stopped", "off a stopped server"}};
  std::map<std::string_view, double> by_cause;
  for (const Event& event : run.events) {
    if (event.kind == EventKind::kMove)
      ++by_cause[words.contains(event.cause) ? words.at(event.cause) : "as a server was down"];
  }
  std::vector<std::string> counts;
  for (const auto& [cause, count] : by_cause)
    counts.push_back(fmt::format("{} {}", print_count(count), cause));
  return counts.empty() ? "" : fmt::format("{}.", fmt::join(counts, ", "));
}

std::string on_work(const RunResult& run) {
  constexpr int kManyRegions = 200;
  const Tally& tally = run.tally;
  if (tally.writes == 0 && tally.compacted.files == 0) return "";
  std::vector<std::string> triggers;
  for (std::size_t i = 0; i < tally.flushed.size(); ++i) {
    const Output& output = tally.flushed.at(i);
    if (output.files == 0 || 20 * output.files < tally.all_flushed().files) continue;
    triggers.push_back(fmt::format("{}: {} of {}", kFlushTriggerNames.at(i),
                                   print_count(static_cast<double>(output.files)),
                                   print_bytes(output.bytes / output.files)));
  }
  const bool thinly_spread = tally.most_regions > kManyRegions && tally.all_flushed().files > 0 &&
                             figure(run, "mean_flush_bytes") < kMegabyte;
  return fmt::format(
      "{} accepted, {} delayed. {}{}. {} wrote {}; at most {} queued on a server.{}",
      counted(figure(run, "writes"), "write"), print_count(figure(run, "delayed_writes")),
      counted(figure(run, "flushes"), "flush"),
      triggers.empty() ? "" : fmt::format(" ({})", fmt::join(triggers, "; ")),
      counted(figure(run, "compactions"), "compaction"), print_bytes(tally.compacted.bytes),
      tally.longest_queue,
      thinly_spread ? fmt::format(" Flushes are small as up to {} share a server's writes.",
                                  counted(tally.most_regions, "region"))
                    : "");
}

}  // namespace

std::vector<Finding> findings_of(const RunResult& run) {
  std::vector<Finding> findings = {
      {"Failures", on_failures(run)},   {"Stalls", on_stalls(run)},
      {"Outages", on_outages(run)},     {"Load", on_loads(run)},
      {"Storms", on_storms(run)},       {"Hotspots", on_hotspots(run)},
      {"Oversized", on_oversized(run)}, {"Blocked", on_refusals(run)},
      {"Splits", on_splits(run)},       {"Merges", on_merges(run)},
      {"Moves", on_moves(run)},         {"Work", on_work(run)},
  };
  std::erase_if(findings, [](const Finding& finding) { return finding.text.empty(); });
  return findings;
}

}  // namespace splitsim
