#include "analysis/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <utility>

#include "sim/base/text.h"

namespace splitsim {
namespace {

using Measure = std::optional<double>;

template <auto Member>
Measure tallied(const Facts& facts) {
  return static_cast<double>(facts.tally.*Member);
}

template <auto Member>
Measure peak(const Facts& facts) {
  return facts.peaks.*Member;
}

template <EventKind Kind>
Measure count_of(const Facts& facts) {
  return static_cast<double>(std::ranges::count(facts.events, Kind, &Event::kind));
}

std::pair<Time, Time> part_within(const Period& period, const Event& event) {
  return {std::max(event.began, period.from), std::min(event.time, period.to)};
}

template <EventKind Kind>
Measure seconds_with(const Facts& facts) {
  std::vector<std::pair<Time, Time>> stretches;
  for (const Event* event : facts.events) {
    if (event->kind == Kind) stretches.push_back(part_within(facts.period, *event));
  }
  return to_seconds(covered_time(std::move(stretches)));
}

template <class Better>
Measure extreme_split_bytes(const Facts& facts) {
  if (facts.splits.empty()) return std::nullopt;
  return static_cast<double>(std::ranges::min(facts.splits, Better(), [](const SplitRecord& split) {
                               return split.event->bytes;
                             }).event->bytes);
}

// The checks that met one blocker are taken to be evenly spread.
Measure refused_splits(const Facts& facts) {
  double checks = 0;
  for (const Event* event : facts.events) {
    if (event->kind != EventKind::kSplitRefused) continue;
    const auto [from, to] = part_within(facts.period, *event);
    const Time length = event->time - event->began;
    checks += event->count * (length > 0 ? to_seconds(to - from) / to_seconds(length) : 1);
  }
  return checks;
}

Measure number(auto value) { return static_cast<double>(value); }

template <class Of>
Measure sum_over_loads(const Facts& facts, Of of) {
  double sum = 0;
  for (const LoadReport* load : facts.loads) sum += static_cast<double>(std::invoke(of, *load));
  return sum;
}

Measure settling_time(const Facts& facts) {
  Time longest = -1;
  for (const LoadReport* load : facts.loads)
    longest = std::max(longest, load->settled == kNever ? kNever : load->settled - load->start);
  return longest < 0 || longest == kNever ? Measure() : to_seconds(longest);
}

Measure longest_offline(const Facts& facts) {
  Time longest = facts.longest_offline;
  for (const Event* event : facts.events) {
    if (reopens_region(event->kind)) longest = std::max(longest, event->time - event->began);
  }
  return to_seconds(longest);
}

using enum Unit;

const std::vector<Figure> kFigures = {
    {"regions", kCount, "Regions at the end.", tallied<&Tally::regions>},
    {"store_bytes", kBytes,
     "Store file bytes at the end, as HBase reports them: a reference counts in full.",
     tallied<&Tally::store_bytes>, Worse::kNeither},
    {"splits", kCount, "Completed splits.", count_of<EventKind::kSplit>},
    {"merges", kCount, "Completed merges.", count_of<EventKind::kMerge>},
    {"moves", kCount, "Completed moves.", count_of<EventKind::kMove>},
    {"refused_splits", kCount,
     "Checks at which a policy or splitter wanted a split and something blocked it.",
     refused_splits},
    {"flushes", kCount, "Files written by flushes.",
     [](const Facts& facts) { return number(facts.tally.all_flushed().files); }},
    {"flushed_bytes", kBytes, "Their bytes.",
     [](const Facts& facts) { return number(facts.tally.all_flushed().bytes); }, Worse::kNeither},
    {"mean_flush_bytes", kBytes, "The bytes of one, on average.",
     [](const Facts& facts) {
       const Output flushed = facts.tally.all_flushed();
       return flushed.files > 0 ? number(flushed.bytes / flushed.files) : Measure();
     },
     Worse::kLess},
    {"compactions", kCount, "Completed compactions. Dropping an expired file is none.",
     [](const Facts& facts) { return number(facts.tally.compacted.files); }},
    {"compacted_bytes", kBytes, "File bytes that they wrote.",
     [](const Facts& facts) { return number(facts.tally.compacted.bytes); }},
    {"major_compactions", kCount, "Those that were major.", tallied<&Tally::major_compactions>},
    {"aborted_compactions", kCount, "Compactions whose work was lost as their region closed.",
     tallied<&Tally::aborted_compactions>},
    {"writes", kCount, "Accepted writes.", tallied<&Tally::writes>, Worse::kLess},
    {"failed_writes", kCount, "Writes given up after the client's retries.",
     tallied<&Tally::failed_writes>},
    {"delayed_writes", kCount,
     "Writes that were refused and had to be retried, whatever became of them.",
     tallied<&Tally::delayed_writes>},
    {"waiting_writes", kCount, "Writes neither accepted nor failed at the end.",
     [](const Facts& facts) { return number(facts.waiting_writes); }},
    {"largest_region_bytes", kBytes, "The largest region at any time.",
     tallied<&Tally::largest_region_bytes>},
    {"most_store_files", kCount, "The most files in one store at any time.",
     tallied<&Tally::most_store_files>},
    {"first_split_time", kSeconds, "When the first daughters opened.",
     [](const Facts& facts) {
       return facts.splits.empty() ? Measure() : to_seconds(facts.splits.front().event->time);
     },
     Worse::kNeither},
    {"smallest_split_bytes", kBytes,
     "The smallest size at which a region split, as its policy measures it.",
     extreme_split_bytes<std::less<>>, Worse::kNeither},
    {"largest_split_bytes", kBytes, "The largest.", extreme_split_bytes<std::greater<>>,
     Worse::kNeither},
    {"most_regions_per_server", kCount, "The most regions on one server at any time.",
     tallied<&Tally::most_regions>},
    {"longest_compaction_queue", kCount,
     "The most requests waiting on one server, duplicates included as in HBase.",
     tallied<&Tally::longest_queue>},
    {"oversized_seconds", kSeconds,
     "Time with some region above its threshold, which is its splitter's if that is lower.",
     seconds_with<EventKind::kOversized>},
    {"oversized_regions", kCount, "Regions above their threshold at the end.",
     [](const Facts& facts) { return number(facts.oversized_regions); }},
    {"longest_offline_seconds", kSeconds,
     "The longest that a region was offline for a split, merge, move or crash.", longest_offline},
    {"storms", kCount, "Split storms.", [](const Facts& facts) { return number(facts.storms); }},
    {"peak_splits_in_window", kCount, "The most splits in one storm window.",
     peak<&SplitPeaks::in_window>},
    {"peak_splits_per_server", kCount, "The same on one server.", peak<&SplitPeaks::per_server>},
    {"peak_unfinished_splits_per_server", kCount,
     "The most splits on one server whose daughters still held references.",
     peak<&SplitPeaks::unfinished_per_server>},
    {"longest_compaction_wait_seconds", kSeconds,
     "The longest that a compaction with work to do waited in the queue.",
     [](const Facts& facts) { return number(to_seconds(facts.tally.longest_compaction_wait)); }},
    {"hottest_server_share", kShare, "The busiest server's share of all accepted writes.",
     [](const Facts& facts) {
       return facts.tally.writes > 0
                  ? std::min(1.0, facts.hottest_server_writes / facts.tally.writes)
                  : Measure();
     }},
    {"hotspot_time_share", kShare, "The share of the run with a hot server.",
     [](const Facts& facts) {
       return number(to_seconds(facts.hot_time) / to_seconds(std::max<Time>(1, facts.duration)));
     }},
    {"longest_hotspot_seconds", kSeconds, "The longest that one hotspot lasted without a break.",
     [](const Facts& facts) { return number(to_seconds(facts.longest_hotspot)); }},
    {"most_splits_survived", kCount, "The most splits that one hotspot outlived.",
     [](const Facts& facts) { return number(facts.most_splits_survived); }},
    {"bulk_loaded_bytes", kBytes, "File bytes that bulk loads added.",
     [](const Facts& facts) { return sum_over_loads(facts, &LoadReport::bytes); }, Worse::kLess},
    {"bulk_recut_bytes", kBytes, "File bytes that the loader wrote to cut stale files again.",
     [](const Facts& facts) { return sum_over_loads(facts, &LoadReport::bytes_cut_again); }},
    {"bulk_load_seconds", kSeconds, "The time that the loader took.",
     [](const Facts& facts) {
       return sum_over_loads(
           facts, [](const LoadReport& load) { return to_seconds(load.end - load.start); });
     }},
    {"failed_bulk_loads", kCount, "Loads that were aborted, or unfinished at the end.",
     [](const Facts& facts) {
       return sum_over_loads(facts,
                             [](const LoadReport& load) { return load.outcome != "loaded"; });
     }},
    {"bulk_settle_seconds", kSeconds,
     "The longest from a load's start until its table had no oversized region and no unfinished "
     "split.",
     settling_time},
    {"refused_actions", kCount, "Actions that HBase refused.", count_of<EventKind::kActionRefused>},
    {"undone_merges", kCount,
     "The normalizer's merges that a splitter undid, in tables where the two thrash.",
     [](const Facts& facts) { return number(facts.splits_of_merged_regions); }},
    {"simulated_seconds", kSeconds, "The duration, or less if the run was stopped for overload.",
     [](const Facts& facts) { return number(to_seconds(facts.duration)); }, Worse::kLess},
};

std::size_t place_of(std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(kFigures, name, &Figure::name) -
                                  kFigures.begin());
}

}  // namespace

std::span<const Figure> figures() { return kFigures; }

const Figure& figure_named(std::string_view name) { return kFigures.at(place_of(name)); }

const Figure& figure_named(const Definition& name) {
  std::vector<std::string> names;
  for (const Figure& figure : kFigures) {
    if (figure.name == name.value) return figure;
    names.emplace_back(figure.name);
  }
  throw InputError(name.origin,
                   "there is no figure " + in_quotes(name.value) + suggestion(name.value, names));
}

double grain_of(Unit unit) { return unit == kShare || unit == kRate ? 0.01 : 1; }

Measure value_of(const Figure& figure, const Facts& facts) {
  const Measure value = figure.measure(facts);
  const double per_unit = figure.unit == kCount || figure.unit == kBytes ? 1 : 1e6;
  return value ? Measure(std::max(0.0, std::round(*value * per_unit) / per_unit)) : value;
}

Summary summarize(const Facts& facts) {
  Summary summary;
  for (const Figure& figure : kFigures) summary.push_back(value_of(figure, facts));
  return summary;
}

std::optional<double> figure_of(const Summary& summary, std::string_view name) {
  return summary.at(place_of(name));
}

std::vector<Measure> figure_by_run(std::span<const RunResult> runs, std::string_view name,
                                   int table) {
  const std::size_t place = place_of(name);
  std::vector<Measure> values;
  for (const RunResult& run : runs) values.push_back(run.summary_of(table).at(place));
  return values;
}

Measure median_of(const std::vector<Measure>& values) {
  std::vector<double> known;
  for (const Measure& value : values) {
    if (value) known.push_back(*value);
  }
  if (2 * known.size() <= values.size()) return std::nullopt;
  std::ranges::sort(known);
  return (known[(known.size() - 1) / 2] + known[known.size() / 2]) / 2;
}

std::string print_figure(Unit unit, std::optional<double> value) {
  if (!value) return "none";
  if (unit == kBytes) return print_bytes(*value);
  if (unit == kRate) return fmt::format("{:.2f}", *value);
  if (unit == kSeconds) return print_duration(from_seconds(*value));
  return unit == kShare ? print_percent(*value) : print_count(*value);
}

Time covered_time(std::vector<std::pair<Time, Time>> stretches) {
  std::ranges::sort(stretches);
  Time covered = 0;
  Time reach = 0;
  for (const auto& [from, to] : stretches) {
    covered += std::max<Time>(0, to - std::max(from, reach));
    reach = std::max(reach, to);
  }
  return covered;
}

}  // namespace splitsim
