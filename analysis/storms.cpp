#include "analysis/storms.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr std::size_t kUnfinishedInStorm = 4;

using Splits = std::span<const SplitRecord>;
using Members = std::vector<const SplitRecord*>;

int most_in_window(const std::vector<Time>& times, Time window) {
  std::size_t most = 0;
  for (std::size_t first = 0, last = 0; last < times.size(); ++last) {
    while (times[last] - times[first] > window) ++first;
    most = std::max(most, last - first + 1);
  }
  return static_cast<int>(most);
}

// Calls `visit` after each split with the unfinished ones of its server, as (finish, index) pairs.
template <class Visit>
void sweep_unfinished(Splits splits, Visit visit) {
  std::map<int, std::set<std::pair<Time, std::size_t>>> by_server;
  for (std::size_t i = 0; i < splits.size(); ++i) {
    auto& unfinished = by_server[splits[i].event->server];
    unfinished.emplace(splits[i].finished, i);
    while (!unfinished.empty() && unfinished.begin()->first <= splits[i].event->time)
      unfinished.erase(unfinished.begin());
    visit(i, unfinished);
  }
}

// For each split of a storm, a time that the storm lasts to at least. -1 for the others.
std::vector<Time> storm_reaches(Splits splits, const StormRules& rules) {
  std::vector<Time> reach(splits.size(), -1);
  std::size_t marked = 0;
  for (std::size_t first = 0, last = rules.splits - 1; last < splits.size(); ++first, ++last) {
    if (splits[last].event->time - splits[first].event->time > rules.window) continue;
    for (marked = std::max(marked, first); marked <= last; ++marked)
      reach[marked] = splits[marked].finished;
    reach[first] = std::max(reach[first], splits[last].event->time);
  }
  sweep_unfinished(splits, [&](std::size_t newest, const auto& unfinished) {
    if (unfinished.size() < kUnfinishedInStorm) return;
    const auto mark = [&](std::size_t i) { reach[i] = std::max(reach[i], splits[i].finished); };
    if (unfinished.size() > kUnfinishedInStorm) return mark(newest);
    for (const auto& [finish, index] : unfinished) mark(index);
  });
  return reach;
}

void name_cause(Storm& storm, const Members& members, const Lineage& lineage) {
  const auto mostly = [&](auto holds) {
    return 2 * std::ranges::count_if(members, holds) > std::ssize(members);
  };
  const auto after_refusal = [](std::string_view cause) {
    return [cause](const SplitRecord* split) {
      return split->last_refusal != nullptr && split->last_refusal->cause == cause;
    };
  };
  const auto set = [&](std::string_view cause, std::string reason) {
    storm.cause = cause;
    storm.reason = std::move(reason);
  };
  const auto ordered_by = [](std::string_view cause) {
    return [cause](const SplitRecord* split) { return split->event->cause == cause; };
  };
  if (mostly(ordered_by("operator"))) return set("operator", "the operator asked for these splits");
  if (mostly(ordered_by("managed")))
    return set("managed_splitter", "the managed splitter's budget allows this many");
  if (mostly(ordered_by("normalizer")))
    return set("normalizer", "the normalizer splits all regions of over twice its target at once");
  const std::span<const SplitRecord* const> first =
      std::span(members).first(std::min(members.size(), kUnfinishedInStorm));
  if (2 * std::ranges::count_if(first, after_refusal("split_switch_off")) > std::ssize(first)) {
    return set("switch_on",
               "the split switch was turned on, and released the regions that had grown meanwhile");
  }
  if (mostly([](const SplitRecord* split) { return split->follows_load; }))
    return set("bulk_load", "a bulk load put many regions over their thresholds at once");
  if (mostly(after_refusal("too_many_files"))) {
    return set("compaction_backlog",
               "regions that too many files had kept from splitting were let go together");
  }
  if (mostly(after_refusal("region_split_limit")))
    return set("split_limit_lifted", "servers fell below regionSplitLimit again");
  if (mostly([&](const SplitRecord* split) {
        const Event* origin = lineage.origin_of(split->event->region.get());
        return origin != nullptr && origin->kind == EventKind::kSplit &&
               origin->time >= storm.start;
      })) {
    return set("cascade",
               "daughters reached their thresholds and split again before the storm had passed");
  }
  const auto [smallest, largest] = std::ranges::minmax(
      members, {}, [](const SplitRecord* split) { return split->event->bytes; });
  const std::string sizes = fmt::format("{} to {}", print_bytes(smallest->event->bytes),
                                        print_bytes(largest->event->bytes));
  set("equal_regions", "regions that grew alike reached their thresholds together, at " + sizes);
}

Storm describe(const Members& members, Time reach, const Lineage& lineage, Time run_end) {
  Storm storm{.start = members.front()->event->time,
              .end = std::min(reach, run_end),
              .ended = reach <= run_end,
              .splits = static_cast<int>(members.size())};
  std::map<int, int> by_server;
  std::set<int> tables;
  for (const SplitRecord* split : members) {
    const Event& event = *split->event;
    tables.insert(event.table);
    if (++by_server[event.server] > storm.worst_server_splits) {
      storm.worst_server = event.server;
      storm.worst_server_splits = by_server[event.server];
    }
    storm.bytes_rewritten += split->bytes_rewritten;
    storm.offline += event.time - event.began;
    storm.delayed_writes += event.count;
  }
  storm.tables.assign(tables.begin(), tables.end());
  name_cause(storm, members, lineage);
  return storm;
}

}  // namespace

std::vector<SplitRecord> trace_splits(const std::vector<Event>& events) {
  std::vector<SplitRecord> splits;
  std::unordered_map<const RegionInfo*, std::size_t> split_of_daughter;
  std::unordered_map<const RegionInfo*, const Event*> last_refusal;
  for (const Event& event : events) {
    if (event.kind == EventKind::kSplitRefused) last_refusal[event.region.get()] = &event;
    if (event.kind != EventKind::kSplit) continue;
    for (const RegionRef& daughter : event.related)
      split_of_daughter[daughter.get()] = splits.size();
    const auto refusal = last_refusal.find(event.region.get());
    splits.push_back(
        {&event, kNever, 0, refusal == last_refusal.end() ? nullptr : refusal->second});
  }
  std::vector<int> finished_daughters(splits.size());
  for (const Event& event : events) {
    if (event.kind != EventKind::kReferencesCompacted) continue;
    const auto found = split_of_daughter.find(event.region.get());
    if (found == split_of_daughter.end()) continue;
    splits[found->second].bytes_rewritten += event.bytes;
    if (event.count == 0 && ++finished_daughters[found->second] == 2)
      splits[found->second].finished = event.time;
  }
  return splits;
}

SplitPeaks find_peaks(Splits splits, Time window) {
  std::vector<Time> times;
  std::map<int, std::vector<Time>> times_by_server;
  for (const SplitRecord& split : splits) {
    times.push_back(split.event->time);
    times_by_server[split.event->server].push_back(split.event->time);
  }
  SplitPeaks peaks{.in_window = most_in_window(times, window)};
  for (const auto& [server, own] : times_by_server)
    peaks.per_server = std::max(peaks.per_server, most_in_window(own, window));
  sweep_unfinished(splits, [&](std::size_t /*newest*/, const auto& unfinished) {
    peaks.unfinished_per_server =
        std::max(peaks.unfinished_per_server, static_cast<int>(unfinished.size()));
  });
  return peaks;
}

std::vector<Storm> find_storms(Splits splits, const StormRules& rules, const Lineage& lineage,
                               Time run_end) {
  const std::vector<Time> reaches = storm_reaches(splits, rules);
  std::vector<Storm> storms;
  Members members;
  Time reach = -1;
  for (std::size_t i = 0; i < splits.size(); ++i) {
    if (reaches[i] < 0) continue;
    if (!members.empty() && splits[i].event->time > reach)
      storms.push_back(describe(std::exchange(members, {}), reach, lineage, run_end));
    members.push_back(&splits[i]);
    reach = std::max(reach, reaches[i]);
  }
  if (!members.empty()) storms.push_back(describe(members, reach, lineage, run_end));
  return storms;
}

}  // namespace splitsim
