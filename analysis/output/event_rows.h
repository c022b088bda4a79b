// A run's events as one table, which events.csv and run.h5 both hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "analysis/result.h"

namespace splitsim {

// An event, a storm or a hotspot. Keys are in HBase's printable spelling.
struct EventRow {
  Time time;
  Time began;
  std::string_view event;
  std::string table;
  int server = -1;
  std::string start_key;
  std::string end_key;
  std::string key;
  std::int64_t bytes = 0;
  std::int64_t threshold = 0;
  double count = 0;
  std::string_view cause;
  std::string reason;
};

struct EventColumn {
  enum class Type : std::uint8_t { kSeconds, kInteger, kText, kKey };

  std::string_view name;
  Type type;
  std::variant<double, std::int64_t, std::string_view> (*of)(const EventRow&);
};

const std::vector<EventColumn>& event_columns();

// In order of time.
std::vector<EventRow> event_rows(const RunResult& run);

}  // namespace splitsim
