#include "analysis/output/event_rows.h"

#include <algorithm>
#include <cmath>

#include "analysis/events.h"

namespace splitsim {
namespace {

using Cell = std::variant<double, std::int64_t, std::string_view>;

template <auto Member>
Cell text(const EventRow& row) {
  return std::string_view(row.*Member);
}

template <auto Member>
Cell whole(const EventRow& row) {
  if constexpr (std::is_floating_point_v<std::remove_cvref_t<decltype(row.*Member)>>) {
    return std::int64_t{std::llround(row.*Member)};
  } else {
    return std::int64_t{row.*Member};
  }
}

template <auto Member>
Cell seconds(const EventRow& row) {
  return to_seconds(row.*Member);
}

EventRow row_of(const Event& event, const RunResult& run) {
  EventRow row{.time = event.time,
               .began = event.began,
               .event = name_of(event.kind),
               .server = event.server,
               .bytes = event.bytes,
               .threshold = event.threshold,
               .count = event.count,
               .cause = event.cause,
               .reason = event.reason};
  if (event.table >= 0) row.table = run.tables[event.table].name;
  if (event.region) {
    row.start_key = print_key(event.region->range.start);
    row.end_key = print_key(event.region->range.end);
  }
  if (event.kind == EventKind::kSplit) row.key = print_key(key_of_split(event));
  return row;
}

}  // namespace

const std::vector<EventColumn>& event_columns() {
  using enum EventColumn::Type;
  static const std::vector<EventColumn> kColumns = {
      {"time", kSeconds, seconds<&EventRow::time>},
      {"event", kText, text<&EventRow::event>},
      {"table", kText, text<&EventRow::table>},
      {"server", kInteger, whole<&EventRow::server>},
      {"start_key", kKey, text<&EventRow::start_key>},
      {"end_key", kKey, text<&EventRow::end_key>},
      {"key", kKey, text<&EventRow::key>},
      {"began", kSeconds, seconds<&EventRow::began>},
      {"bytes", kInteger, whole<&EventRow::bytes>},
      {"threshold", kInteger, whole<&EventRow::threshold>},
      {"count", kInteger, whole<&EventRow::count>},
      {"cause", kText, text<&EventRow::cause>},
      {"reason", kText, text<&EventRow::reason>},
  };
  return kColumns;
}

std::vector<EventRow> event_rows(const RunResult& run) {
  std::vector<EventRow> rows;
  rows.reserve(run.events.size());
  for (const Event& event : run.events) rows.push_back(row_of(event, run));
  for (const Storm& storm : run.storms) {
    rows.push_back({.time = storm.end,
                    .began = storm.start,
                    .event = "storm",
                    .table = storm.tables.size() == 1 ? run.tables[storm.tables[0]].name : "",
                    .server = storm.worst_server,
                    .bytes = storm.bytes_rewritten,
                    .count = static_cast<double>(storm.splits),
                    .cause = storm.cause,
                    .reason = storm.reason});
  }
  for (const Hotspot& hotspot : run.hotspots) {
    rows.push_back({.time = hotspot.end,
                    .began = hotspot.start,
                    .event = "hotspot",
                    .table = run.tables[hotspot.table].name,
                    .server = hotspot.servers.front(),
                    .start_key = print_key(hotspot.range.start),
                    .end_key = print_key(hotspot.range.end),
                    .count = static_cast<double>(hotspot.splits_survived),
                    .cause = hotspot.remedy,
                    .reason = hotspot.advice});
  }
  std::ranges::stable_sort(rows, {}, &EventRow::time);
  return rows;
}

}  // namespace splitsim
