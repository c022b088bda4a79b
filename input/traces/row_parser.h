// The fields of a trace that people write themselves, in a table or in JSON.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "input/key_hash.h"
#include "input/limits.h"
#include "input/traces/digits.h"
#include "input/traces/names.h"
#include "input/traces/trace_spec.h"

namespace splitsim {

enum Role : std::uint8_t { kTime, kKey, kSize, kOperation, kTable, kFamily, kQualifier, kRoles };

// What a column's name says of it. Of two columns for one role, the lower rank counts.
struct Heading {
  static constexpr int kUnfit = 1000;

  Heading() { ranks.fill(kUnfit); }

  // Takes the other's place in the role if that is better.
  bool improve(std::size_t role, const Heading& other) {
    if (ranks[role] <= other.ranks[role]) return false;
    ranks[role] = other.ranks[role];
    if (role == kTime) in_milliseconds = other.in_milliseconds;
    return true;
  }

  std::array<int, kRoles> ranks;
  bool in_milliseconds = false;
};

Heading heading_of(std::string_view name, const TraceSpec& spec);
// The end of a message on a file that lacks the times or keys.
std::string wanted_columns(const TraceSpec& spec);

// A record's fields by their role. Keys are unescaped in place.
using RoleFields = std::array<std::optional<std::string_view>, kRoles>;

class RowParser {
 public:
  // `origin` says where the record in hand is.
  RowParser(const TraceSpec& spec, TraceFacts& facts, std::function<Origin()> origin);

  void set_time_unit(bool milliseconds) {
    const Time unit = milliseconds ? kMillisecond : kSecond;
    if (std::exchange(time_unit_, unit) != unit) last_time_text_.clear();
  }
  void expect_decimal_commas() { expects_decimal_commas_ = true; }

  // False for a record that writes nothing, such as a read.
  bool parse(const RoleFields& fields, TraceRow& row);

  // For a put that names no table, family or column, in a LineReader's block.
  [[gnu::always_inline]] void parse_put(std::string_view time, std::string_view key,
                                        std::string_view size, TraceRow& row) {
    row.time = parse_time(time);
    parse_key_into(key, row);
    row.value_size = value_size(size, parse_padded_digits(size));
  }

  [[noreturn]] void reject(const std::string& cause) const;

 private:
  Time parse_time(std::string_view text) {
    Time time = plain_times_ ? parse_plain_time(text, time_unit_) : -1;
    if (time < 0 || time >= kFirstDate) [[unlikely]]
      time = parse_unusual_time_once(text);
    if (time < latest_ - kLongestDisorder) [[unlikely]]
      reject_disorder(text, time);
    latest_ = std::max(latest_, time);
    return time;
  }

  void parse_key_into(std::string_view key, TraceRow& row) const {
    if (spec_.escaped) key = unescape(key);
    if (key.empty() || key.size() > limits::kKeyBytes) [[unlikely]]
      reject(fault_of_key(key));
    row.key_hash = hash_key(key);
    row.key_data = key.data();
    row.key_size = static_cast<std::uint16_t>(key.size());
  }

  std::uint32_t value_size(std::string_view text, std::int64_t digits) const {
    return digits >= 0 && digits <= limits::kValueBytes ? static_cast<std::uint32_t>(digits)
                                                        : parse_unusual_size(text);
  }

  // No run lasts a billion seconds, so such a number counts from 1970.
  static constexpr Time kFirstDate = 1'000'000'000 * kSecond;

  std::string_view unescape(std::string_view key) const;
  std::optional<CellKind> parse_operation(const RoleFields& fields);
  Time parse_unusual_time_once(std::string_view text);
  Time parse_unusual_time(std::string_view text);
  Time from_number(double number);
  void note_clock(TraceFacts::Clock clock);
  std::uint32_t parse_unusual_size(std::string_view text) const;
  [[noreturn]] void reject_disorder(std::string_view text, Time time) const;

  TraceSpec spec_;
  TraceFacts& facts_;
  TraceNames names_;
  std::function<Origin()> origin_;
  DateParser dates_;
  Time time_unit_ = kSecond;
  bool expects_decimal_commas_ = false;
  bool knows_clock_ = false;
  bool plain_times_ = false;  // they count from the start, and a point marks decimals
  char decimal_mark_ = '\0';  // of times, once one has shown it
  Time latest_ = -kNever;
  std::string last_time_text_;
  Time last_time_ = 0;
  bool warned_of_operation_ = false;
};

// Empty for a word that is no operation. Reads have no kind.
struct Operation {
  std::optional<CellKind> kind;
};
std::optional<Operation> operation_named(std::string_view word);

}  // namespace splitsim
