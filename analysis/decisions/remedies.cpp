#include "analysis/decisions/remedies.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/events.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// By the cause of a refusal, a stall or a storm, or by a word of this file.
const std::map<std::string_view, std::string_view> kRemedies = {
    {"references",
     "Let the daughters' compactions start sooner: queue fewer at once, add threads "
     "(hbase.regionserver.thread.compaction.large and .small), or raise the throttle "
     "(hbase.hstore.compaction.throughput.lower.bound and .higher.bound)"},
    {"compactions_off",
     "Turn compactions on again: COMPACTION_ENABLED for the table, and compaction_switch for the "
     "servers"},
    {"no_split_key",
     "A row cannot be divided, so spread its cells over several rows; a region of one small file "
     "only needs more data"},
    {"key_is_start_key",
     "Lengthen the key prefix that splits must keep together, or drop that restriction"},
    {"key_outside_region",
     "Lengthen the key prefix that splits must keep together, or drop that restriction"},
    {"too_many_files",
     "Let compactions catch up, raise hbase.hstore.blockingStoreFiles, or set "
     "hbase.hregion.split.ignore.blocking.enabled (from late 2.4) so that it splits regardless"},
    {"region_split_limit",
     "Add servers, merge small regions, or raise hbase.regionserver.regionSplitLimit"},
    {"split_switch_off",
     "Turn splits on with splitormerge_switch 'SPLIT', true; first split the largest regions by "
     "hand, or all will go at once"},
    {"split_disabled", "Set the table's SPLIT_ENABLED to true"},
    {"policy_disabled",
     "Use ConstantSizeRegionSplitPolicy with a MAX_FILESIZE out of reach, which still lets you "
     "split by hand"},
    {"unchecked",
     "Split it by hand or major-compact it. A write brings a check only when HBase flushes it by "
     "itself"},
    {"early",
     "To split only at the maximum, set SPLIT_POLICY to ConstantSizeRegionSplitPolicy; raising the "
     "maximum does not help. Under the stepping policy, two regions of the table on every server "
     "do the same"},
    {"stalled_by_files",
     "Writes were refused because flushes outran compactions. Spread the writes over more regions, "
     "or flush "
     "larger files (hbase.hregion.memstore.flush.size); a higher hbase.hstore.blockingStoreFiles "
     "only defers it"},
    {"stalled_by_flushes",
     "Writes were refused because they outran flushes. Spread them over more regions, or raise "
     "hbase.hstore.flusher.count; a higher hbase.hregion.memstore.block.multiplier rides out "
     "bursts only"},
    {"normalizer_merge",
     "To keep a pre-split, set hbase.normalizer.merge.enabled to false (for one table only from "
     "late 2.4), or leave "
     "NORMALIZATION_ENABLED off until it has filled"},
    {"stale_load",
     "Prepare a load's files on the boundaries that it will meet, and keep the table from "
     "splitting until it is in"},
    {"bulk_load",
     "Cut the table for the load beforehand; splitsim presplit gives the keys and the pace"},
    {"equal_regions",
     "Equal regions mature together. A managed splitter with a small budget spaces them out; "
     "splitsim tune finds one"},
    {"small_flushes",
     "Its flushes are small as it gets few writes between two of them. Use fewer regions, or raise "
     "hbase.regionserver.optionalcacheflushinterval"},
};

bool is_well_below(std::int64_t threshold, std::int64_t maximum) {
  return static_cast<double>(threshold) < 0.7 * static_cast<double>(maximum);
}

std::string_view trouble_in(const Event& event, const RunResult& run) {
  switch (event.kind) {
    case EventKind::kSplitRefused:
      return event.cause == "references" && is_routine_wait(event.time - event.began, run.duration)
                 ? ""
                 : event.cause;
    case EventKind::kStall:
      return event.cause == "too_many_files" ? "stalled_by_files"
             : event.cause == "closing"      ? ""
                                             : "stalled_by_flushes";
    case EventKind::kMerge:
      return event.cause == "normalizer" ? "normalizer_merge" : "";
    case EventKind::kSplit: {
      const bool by_policy = event.setting.empty() && event.cause != "operator";
      return by_policy && is_well_below(event.threshold, run.followed->maximum) ? "early" : "";
    }
    default:
      return "";
  }
}

std::vector<std::string_view> present_troubles(const FollowedRegion& followed) {
  std::vector<std::string_view> troubles;
  for (const FollowedRegion::Obstacle& obstacle : followed.obstacles) {
    if (followed.state.oversized ||
        (obstacle.cause != "references" && obstacle.cause != "no_split_key"))
      troubles.push_back(obstacle.cause);
  }
  if (followed.state.oversized && !followed.state.checked_soon) troubles.emplace_back("unchecked");
  if (is_well_below(followed.policy_threshold, followed.maximum)) troubles.emplace_back("early");
  return troubles;
}

void add_past_troubles(const Story& story, std::vector<std::string_view>& troubles) {
  const RunResult& run = story.run();
  Output flushed;
  for (const Chapter& chapter : story.chapters) {
    for (const Event* event : chapter.events) troubles.push_back(trouble_in(*event, run));
    for (const auto& [trigger, output] : chapter.flushes) flushed += output;
  }
  if (flushed.files > 2 && flushed.bytes / flushed.files < kMegabyte)
    troubles.emplace_back("small_flushes");
  for (const LoadReport& load : run.loads) {
    if (load.table == story.table && load.bytes_cut_again > 0) troubles.emplace_back("stale_load");
  }
  for (const Storm& storm : run.storms) {
    if (std::ranges::count(storm.tables, story.table) > 0) troubles.push_back(storm.cause);
  }
}

}  // namespace

std::vector<std::string> remedies_for(const Story& story) {
  const FollowedRegion& followed = *story.run().followed;
  std::vector<std::string_view> troubles = present_troubles(followed);
  add_past_troubles(story, troubles);
  if (std::ranges::count(troubles, "compactions_off") > 0) std::erase(troubles, "references");

  std::vector<std::string> remedies;
  const auto add = [&remedies](std::string_view remedy) {
    if (std::ranges::count(remedies, remedy) == 0) remedies.emplace_back(remedy);
  };
  for (const std::string_view trouble : troubles) {
    if (const auto found = kRemedies.find(trouble); found != kRemedies.end()) add(found->second);
  }
  for (const Hotspot& hotspot : story.run().hotspots) {
    if (hotspot.table != story.table || !hotspot.range.contains(story.key)) continue;
    if (hotspot.end < story.run().duration && hotspot.hot_time < story.run().duration / 10)
      continue;
    add(fmt::format("The key lies in a hotspot that outlived {}: {}",
                    counted(hotspot.splits_survived, "split"), hotspot.advice));
  }
  return remedies;
}

}  // namespace splitsim
