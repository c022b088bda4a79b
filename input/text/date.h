#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/base/time.h"

namespace splitsim {

enum class DateOrder : std::uint8_t { kUnknown, kDayFirst, kMonthFirst };

struct Date {
  Time since_epoch = 0;  // UTC
  Time utc_offset = 0;
  bool names_zone = false;
  bool ambiguous = false;  // such as 01/02/2027 in an unknown order; the rest is then unset
};

// Reads dates in the usual spellings, with or without a time of day, a fraction and a zone.
class DateParser {
 public:
  // `utc_offset` is for dates that name no zone.
  DateParser(DateOrder order, Time utc_offset) : order_(order), utc_offset_(utc_offset) {}

  // A date that can be read only one way, such as 13/02/2027, fixes the order for later ones.
  std::optional<Date> parse(std::string_view text);

 private:
  DateOrder order_;
  Time utc_offset_;
};

// "14:30", "2:30:05.250 pm": the time since midnight. Hours may pass 23.
std::optional<Time> parse_time_of_day(std::string_view text);

}  // namespace splitsim
