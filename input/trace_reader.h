#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/csv_reader.h"
#include "input/date.h"
#include "sim/base/key.h"

namespace splitsim {

struct TraceSpec {
  InputFile file;
  // Empty names stand for the usual ones.
  std::string time_column;
  std::string key_column;
  std::string size_column;
  std::optional<std::int64_t> value_size;  // for a trace without sizes
  bool escaped = false;
  DateOrder date_order = DateOrder::kUnknown;
  Time utc_offset = 0;                            // of dates that name no zone
  std::optional<Time> start_time = std::nullopt;  // the date of time 0, if the scenario gives it
};

struct TraceRow {
  Time time;
  std::uint64_t key_hash;
  const char* key_data;
  std::uint32_t key_size;
  std::uint32_t value_size;

  std::string_view key() const { return {key_data, key_size}; }
};

// Rows, and the text that their keys point into.
struct TraceBlock {
  std::vector<char> text;
  std::vector<TraceRow> rows;
};

// How far a row may lag behind the latest before it.
constexpr Time kLongestDisorder = 60 * kSecond;

// Parses a trace of writes. A bad row is an InputError.
class TraceReader {
 public:
  explicit TraceReader(const TraceSpec& spec);

  // The next rows in the file's order. False at the end.
  bool read_block(TraceBlock& block);
  // Whether times count from 1970 and not from the start. Known once a row is read.
  bool has_dates() const { return has_dates_.value_or(false); }

 private:
  bool find_columns(CsvReader::Fields header);
  TraceRow parse_row(CsvReader::Fields fields);
  Time parse_time(std::string_view text);
  Time parse_unusual_time(std::string_view text);
  Time from_number(double number);
  void note_kind_of_time(bool is_date);
  std::uint32_t parse_value_size(std::string_view text) const;
  [[noreturn]] void reject(const std::string& cause) const;

  TraceSpec spec_;
  std::size_t time_column_ = 0;
  std::size_t key_column_ = 0;
  std::optional<std::size_t> size_column_;
  Time time_unit_ = kSecond;
  CsvReader csv_;
  DateParser dates_;
  std::optional<bool> has_dates_;
  char decimal_mark_ = '\0';  // of times, once one has shown it
  Time latest_ = -kNever;
};

}  // namespace splitsim
