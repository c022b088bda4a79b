#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "analysis/events.h"
#include "analysis/figures.h"
#include "analysis/output/event_rows.h"
#include "analysis/output/formats.h"
#include "analysis/output/json_parts.h"
#include "analysis/study.h"

namespace splitsim {
namespace {

Json events_json(const RunResult& run, std::initializer_list<EventKind> kinds) {
  Json list = Json::array();
  for (const Event& event : run.events) {
    const EventKind kind = event.kind;
    if (std::ranges::count(kinds, kind) == 0) continue;
    const KeyRange range = event.region ? event.region->range : KeyRange();
    Json& json = list.emplace_back(
        object("time", to_seconds(event.time), "began", to_seconds(event.began), "table",
               event.table >= 0 ? Json(run.tables[event.table].name) : Json(), "server",
               event.server >= 0 ? Json(event.server) : Json(), "start_key",
               event.region ? Json(print_key(range.start)) : Json(), "end_key",
               event.region ? Json(print_key(range.end)) : Json(), "cause", event.cause, "reason",
               event.reason));
    if (kind == EventKind::kSplit) {
      put(json, "key", print_key(key_of_split(event)), "size", event.bytes, "threshold",
          event.threshold, "delayed_writes", std::llround(event.count));
    }
    if (kind == EventKind::kSplitRefused)
      put(json, "size", event.bytes, "threshold", event.threshold, "checks",
          std::llround(event.count));
    if (kind == EventKind::kMerge) put(json, "regions", event.related.size());
    if (kind == EventKind::kAction || kind == EventKind::kActionRefused)
      put(json, "refused", kind == EventKind::kActionRefused);
    if (kind == EventKind::kStall) put(json, "writes", std::llround(event.count));
  }
  return list;
}

Json storm_json(const Storm& storm, const RunResult& run) {
  Json tables = Json::array();
  for (const int table : storm.tables) tables.push_back(run.tables[table].name);
  return object("start", to_seconds(storm.start), "length", to_seconds(storm.end - storm.start),
                "ended", storm.ended, "splits", storm.splits, "tables", std::move(tables),
                "worst_server", storm.worst_server, "worst_server_splits",
                storm.worst_server_splits, "bytes_rewritten", storm.bytes_rewritten,
                "offline_region_seconds", to_seconds(storm.offline), "delayed_writes",
                std::llround(storm.delayed_writes), "cause", storm.cause, "reason", storm.reason);
}

Json hotspot_json(const Hotspot& hotspot, const RunResult& run) {
  return object("table", run.tables[hotspot.table].name, "start_key",
                print_key(hotspot.range.start), "end_key", print_key(hotspot.range.end), "start",
                to_seconds(hotspot.start), "end", to_seconds(hotspot.end), "seconds",
                to_seconds(hotspot.hot_time), "longest_seconds",
                to_seconds(hotspot.longest_episode), "episodes", hotspot.episodes.size(),
                "recurring", hotspot.daily, "splits_survived", hotspot.splits_survived, "servers",
                hotspot.servers, "peak_share", std::round(hotspot.peak_share * 1e6) / 1e6, "remedy",
                hotspot.remedy, "reason", hotspot.advice);
}

Json load_json(const LoadReport& load, const RunResult& run) {
  return object("table", run.tables[load.table].name, "start", to_seconds(load.start), "seconds",
                to_seconds(load.end - load.start), "outcome", load.outcome, "bytes", load.bytes,
                "rounds", load.rounds, "recut_bytes", load.bytes_cut_again, "splits", load.splits,
                "split_rewritten_bytes", load.bytes_rewritten_by_splits, "settled",
                load.settled == kNever ? Json() : Json(to_seconds(load.settled)),
                "oversized_regions", load.oversized_regions, "next_check",
                load.oversized_regions > 0 ? Json(load.next_check) : Json(), "reason", load.reason);
}

Json thrashing_json(const Thrashing& thrashing, const RunResult& run) {
  return object("table", run.tables[thrashing.table].name, "merges_of_split_regions",
                thrashing.merges_of_split_regions, "splits_of_merged_regions",
                thrashing.splits_of_merged_regions.size(), "normalizer_setting",
                thrashing.normalizer_setting, "splitter_setting", thrashing.splitter_setting);
}

template <class Item>
Json list_json(const std::vector<Item>& items, const RunResult& run,
               Json (*to_json)(const Item&, const RunResult&)) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(to_json(item, run));
  return list;
}

// The samples at which the number changed, and the last.
Json region_counts_json(const Timeline& timeline) {
  Json list = Json::array();
  std::int64_t last = -1;
  for (std::size_t i = 0; i < timeline.time.size(); ++i) {
    const std::int64_t regions = std::accumulate(timeline.table_regions[i].begin(),
                                                 timeline.table_regions[i].end(), std::int64_t{0});
    if (std::exchange(last, regions) != regions || i + 1 == timeline.time.size())
      list.push_back(object("time", to_seconds(timeline.time[i]), "regions", regions));
  }
  return list;
}

Json run_json(const RunResult& run, std::vector<std::string> warnings) {
  Json tables = Json::object();
  for (const TableResult& table : run.tables)
    put(tables, table.name.c_str(), summary_json(table.summary));
  Json flushes = Json::object();
  for (std::size_t i = 0; i < kFlushTriggerNames.size(); ++i) {
    flushes[std::string(kFlushTriggerNames.at(i))] =
        object("files", run.tally.flushed.at(i).files, "bytes", run.tally.flushed.at(i).bytes);
  }

  warnings.insert(warnings.end(), run.warnings.begin(), run.warnings.end());

  return object(
      "format_version", kFormatVersion, "seed", run.seed, "summary", summary_json(run.summary),
      "tables", std::move(tables), "flushes_by_trigger", std::move(flushes), "region_counts",
      region_counts_json(run.timeline), "splits", events_json(run, {EventKind::kSplit}), "refusals",
      events_json(run, {EventKind::kSplitRefused}), "stalls", events_json(run, {EventKind::kStall}),
      "merges", events_json(run, {EventKind::kMerge}), "moves",
      events_json(run, {EventKind::kMove}), "actions",
      events_json(run, {EventKind::kAction, EventKind::kActionRefused}), "bulk_loads",
      list_json(run.loads, run, load_json), "regions", list_json(run.regions, run, region_json),
      "storms", list_json(run.storms, run, storm_json), "hotspots",
      list_json(run.hotspots, run, hotspot_json), "thrashing",
      list_json(run.thrashing, run, thrashing_json), "warnings", warnings);
}

Json study_json(const Study& study) {
  if (study.runs.size() == 1) return run_json(study.runs[0], study.warnings);
  Json tables = Json::object();
  for (int table = 0; table < std::ssize(study.runs[0].tables); ++table) {
    put(tables, study.runs[0].tables[table].name.c_str(),
        summary_json(median_summary(study, table)));
  }
  Json runs = Json::array();
  for (const RunResult& run : study.runs) runs.push_back(run_json(run, study.warnings));
  return object("format_version", kFormatVersion, "summary", summary_json(median_summary(study)),
                "tables", std::move(tables), "warnings", all_warnings(study), "runs",
                std::move(runs));
}

}  // namespace

std::string to_json(const Study& study) { return text_of(study_json(study)); }

}  // namespace splitsim
