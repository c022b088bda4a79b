#include "input/exports/listing_line.h"

#include <algorithm>
#include <utility>

#include "input/exports/format.h"

namespace splitsim {

std::optional<ListingLine> parse_listing_line(std::string_view line) {
  constexpr int kMostWordsBeforeDay = 8;  // a group's name may have blanks
  line = trim(line);
  if (line.size() < 10 || (line[0] != '-' && line[0] != 'd') || line[1] != 'r') return std::nullopt;
  const std::string_view mode = take_word(line);
  if (mode.size() < 10 || mode.find_first_not_of("-rwxtT+", 1) != std::string_view::npos)
    return std::nullopt;

  ListingLine entry{.is_folder = mode[0] == 'd'};
  std::string_view last;
  std::string_view before_last;
  for (int count = 0; count < kMostWordsBeforeDay && entry.day.empty(); ++count) {
    const std::string_view word = take_word(line);
    if (word.size() == 10 && word[4] == '-' && word[7] == '-' && word[0] <= '9') {
      entry.day = word;
    } else {
      before_last = std::exchange(last, word);
    }
  }
  entry.time_of_day = take_word(line);
  entry.path = trim(line);
  if (entry.day.empty() || entry.path.empty() || before_last.empty()) return entry;

  const bool has_unit = last.back() > '9';
  const auto bytes = has_unit
                         ? printed_size({(last[0] > '9' ? before_last : last).begin(), last.end()})
                         : leading_amount(last);
  if (has_unit) entry.bytes_step = printed_size("0.1" + std::string(1, last.back())).value_or(1);
  entry.bytes = bytes.value_or(0);
  entry.is_whole = bytes.has_value();
  return entry;
}

}  // namespace splitsim
