#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "analysis/figures.h"
#include "analysis/output/event_rows.h"
#include "analysis/output/study.h"

namespace splitsim {
namespace {

using Json = nlohmann::ordered_json;

Json number(double value) {
  return value == std::trunc(value) && value < 0x1p63 ? Json(static_cast<std::int64_t>(value))
                                                      : Json(value);
}

// Building an object from a list of pairs copies each value twice, which large results feel.
template <class... Rest>
void put(Json& object, const char* name, Json value, Rest&&... rest) {
  auto& members = object.get_ref<Json::object_t&>();
  if (members.empty()) members.reserve(1 + sizeof...(rest) / 2);
  members.emplace_back(name, std::move(value));
  if constexpr (sizeof...(rest) > 0) put(object, std::forward<Rest>(rest)...);
}

template <class... NamesAndValues>
Json object(NamesAndValues&&... members) {
  Json made = Json::object();
  put(made, std::forward<NamesAndValues>(members)...);
  return made;
}

Json summary_json(const Summary& summary) {
  Json json = Json::object();
  for (std::size_t i = 0; i < summary.size(); ++i)
    json[std::string(figures()[i].name)] = summary[i] ? number(*summary[i]) : Json();
  return json;
}

Json events_json(const RunResult& run, EventKind kind) {
  Json list = Json::array();
  for (const Event& event : run.events) {
    if (event.kind != kind) continue;
    const KeyRange range = event.region ? event.region->range : KeyRange();
    Json& json = list.emplace_back(
        object("time", to_seconds(event.time), "began", to_seconds(event.began), "table",
               event.table >= 0 ? Json(run.tables[event.table].name) : Json(), "server",
               event.server >= 0 ? Json(event.server) : Json(), "start_key",
               event.region ? Json(print_key(range.start)) : Json(), "end_key",
               event.region ? Json(print_key(range.end)) : Json(), "cause", event.cause, "reason",
               event.reason));
    if (kind == EventKind::kSplit) {
      put(json, "key", print_key(event.related.back()->range.start), "size", event.bytes,
          "threshold", event.threshold, "delayed_writes", std::llround(event.count));
    }
    if (kind == EventKind::kSplitRefused)
      put(json, "size", event.bytes, "threshold", event.threshold, "checks",
          std::llround(event.count));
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
                to_seconds(hotspot.longest_episode), "episodes", hotspot.episodes, "recurring",
                hotspot.daily, "splits_survived", hotspot.splits_survived, "servers",
                hotspot.servers, "peak_share", std::round(hotspot.peak_share * 1e6) / 1e6, "remedy",
                hotspot.remedy, "reason", hotspot.advice);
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
  Json regions = Json::array();
  for (const FinalRegion& region : run.regions) {
    regions.push_back(object("table", run.tables[region.info->table].name, "start_key",
                             print_key(region.info->range.start), "end_key",
                             print_key(region.info->range.end), "server", region.server, "bytes",
                             region.bytes, "files", region.files, "references", region.references));
  }
  Json storms = Json::array();
  for (const Storm& storm : run.storms) storms.push_back(storm_json(storm, run));
  Json hotspots = Json::array();
  for (const Hotspot& hotspot : run.hotspots) hotspots.push_back(hotspot_json(hotspot, run));
  warnings.insert(warnings.end(), run.warnings.begin(), run.warnings.end());

  return object("format_version", kFormatVersion, "seed", run.seed, "summary",
                summary_json(run.summary), "tables", std::move(tables), "flushes_by_trigger",
                std::move(flushes), "region_counts", region_counts_json(run.timeline), "splits",
                events_json(run, EventKind::kSplit), "refusals",
                events_json(run, EventKind::kSplitRefused), "stalls",
                events_json(run, EventKind::kStall), "regions", std::move(regions), "storms",
                std::move(storms), "hotspots", std::move(hotspots), "warnings", warnings);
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

std::string to_json(const Study& study) {
  return study_json(study).dump(1, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace splitsim
