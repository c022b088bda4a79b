#include "analysis/aftermath.h"

#include <algorithm>
#include <map>
#include <utility>

#include "sim/base/text.h"

namespace splitsim {

Time first_calm(const RunResult& run, std::span<const SplitRecord> splits, int table, Time since) {
  constexpr Time kGapWhileMoving = kMinute;  // a region that is closed counts as neither
  std::vector<std::pair<Time, Time>> unrest;
  for (const Event& event : run.events) {
    if (event.table != table) continue;
    if (event.kind == EventKind::kOversized)
      unrest.emplace_back(event.began, event.time < run.duration ? event.time : kNever);
    if (event.kind == EventKind::kMove && event.time - event.began < kGapWhileMoving)
      unrest.emplace_back(event.began, event.time);
  }
  for (const SplitRecord& split : splits) {
    if (split.event->table == table) unrest.emplace_back(split.event->began, split.finished);
  }
  std::ranges::sort(unrest);
  for (const auto& [from, to] : unrest) {
    if (from <= since) since = std::max(since, to);
  }
  return since;
}

std::vector<LoadReport> follow_loads(const RunResult& run, std::span<const SplitRecord> splits) {
  std::vector<LoadReport> loads;
  for (const Event& event : run.events) {
    if (event.kind == EventKind::kAction && event.cause == "bulk_load") {
      loads.push_back({.table = event.table,
                       .start = event.time,
                       .end = run.duration,
                       .outcome = "unfinished",
                       .reason = "the run ended before the load did"});
    }
    if (event.kind != EventKind::kBulkLoad) continue;
    *std::ranges::find_if(loads,
                          [&](const LoadReport& load) {
                            return load.table == event.table && load.start == event.began &&
                                   load.outcome == "unfinished";
                          }) = {.table = event.table,
                                .start = event.began,
                                .end = event.time,
                                .bytes = event.bytes,
                                .bytes_cut_again = event.threshold,
                                .rounds = static_cast<int>(event.count),
                                .outcome = event.cause,
                                .reason = event.reason};
  }
  for (LoadReport& load : loads) {
    load.settled =
        load.outcome == "unfinished" ? kNever : first_calm(run, splits, load.table, load.end);
    for (const SplitRecord& split : splits) {
      if (split.event->table != load.table || split.event->time < load.start ||
          split.event->time > load.settled)
        continue;
      ++load.splits;
      load.bytes_rewritten_by_splits += split.bytes_rewritten;
    }
    for (const FinalRegion& region : run.regions) {
      if (load.settled != kNever || region.info->table != load.table || !region.oversized) continue;
      if (load.oversized_regions++ == 0) load.next_check = region.next_check;
    }
  }
  return loads;
}

std::vector<Thrashing> find_thrashing(const std::vector<Event>& events, const Lineage& lineage) {
  const auto made_by = [&](const RegionRef& region, EventKind kind) {
    const Event* origin = lineage.origin_of(region.get());
    return origin != nullptr && origin->kind == kind && origin->cause != "operator" ? origin
                                                                                    : nullptr;
  };
  std::map<int, Thrashing> by_table;
  for (const Event& event : events) {
    if (event.cause == "operator") continue;
    if (event.kind == EventKind::kMerge &&
        std::ranges::any_of(event.related, [&](const RegionRef& region) {
          return made_by(region, EventKind::kSplit) != nullptr;
        })) {
      ++by_table[event.table].merges_of_split_regions;
    }
    // A region that has had to double before it splits again has simply grown.
    const Event* merge =
        event.kind == EventKind::kSplit ? made_by(event.region, EventKind::kMerge) : nullptr;
    if (merge == nullptr || 3 * merge->bytes < 2 * event.threshold) continue;
    Thrashing& thrashing = by_table[event.table];
    thrashing.splits_of_merged_regions.push_back(event.time);
    thrashing.normalizer_setting = merge->setting;
    thrashing.splitter_setting =
        event.setting.empty() ? "the split policy's threshold of " + print_bytes(event.threshold) +
                                    " (hbase.hregion.max.filesize, or MAX_FILESIZE)"
                              : event.setting;
  }
  std::vector<Thrashing> found;
  for (auto& [table, thrashing] : by_table) {
    thrashing.table = table;
    if (thrashing.merges_of_split_regions > 0 && !thrashing.splits_of_merged_regions.empty())
      found.push_back(std::move(thrashing));
  }
  return found;
}

}  // namespace splitsim
