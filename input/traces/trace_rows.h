// The rows of a trace, whatever its format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/time.h"

namespace splitsim {

enum class CellKind : std::uint8_t { kPut, kDeleteColumn, kDeleteFamily, kDeleteRow };

constexpr int kColumnBits = 30;
// How far a row may lag behind the latest before it.
constexpr Time kLongestDisorder = 60 * kSecond;
// The length of what sets a copy's key apart from that of the row that it was made of.
constexpr std::size_t kCopySuffixBytes = 8;

// One cell, or one of each of the workload's `columns` if it names no column.
struct TraceRow {
  Time time = 0;
  std::uint64_t key_hash = 0;
  const char* key_data = nullptr;
  std::uint32_t value_size = 0;
  std::uint32_t column = 0;  // a hash of the qualifier, or 0 if none is named
  std::uint16_t key_size = 0;
  std::uint16_t qualifier_size = 0;
  // Places in the names of TraceFacts; after playback, in the scenario.
  std::uint16_t table = 0;
  std::uint8_t family = 0;
  CellKind kind : 2 = CellKind::kPut;
  bool continues_write : 1 = false;  // of the cell before it
  bool is_copy : 1 = false;          // its key ends in a suffix that takes no room in HBase

  std::string_view key() const { return {key_data, key_size}; }
  // The key must outlive the row, and be of a length that HBase allows.
  void set_key(std::string_view key);
  void set_qualifier(std::string_view qualifier);
};

// Rows, and the text that their keys point into.
struct TraceBlock {
  std::vector<char> text;
  std::vector<TraceRow> rows;

  void clear() {
    text.clear();
    rows.clear();
  }
  // Adds the row with a copy of its key.
  void add(const TraceRow& row);
  bool is_full() const { return rows.size() >= 4096 || text.size() >= std::size_t{128} * 1024; }
};

// What is known of a trace from the rows read so far. The lists only grow.
struct TraceFacts {
  enum class Clock : std::uint8_t {
    kSeconds,     // from the start
    kDates,       // since 1970
    kLocalDates,  // likewise, but the file names no zone
    kOrder,       // the file has no times, so its operations are a second apart
  };

  Clock clock = Clock::kSeconds;
  double rate = 0;  // operations a second, where a file without times asks for one
  // The first of each stands for a row that names none.
  std::vector<std::string> tables = {""};
  std::vector<std::string> families = {""};
  std::vector<std::string> warnings;

  bool has_dates() const { return clock == Clock::kDates || clock == Clock::kLocalDates; }
};

}  // namespace splitsim
