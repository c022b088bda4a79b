// Picking pieces out of a line of text.
#pragma once

#include <algorithm>
#include <string_view>

#include "sim/base/text.h"

namespace splitsim {

inline bool holds(std::string_view text, std::string_view piece) {
  return text.find(piece) != std::string_view::npos;
}

// What follows the first `mark`; empty without one.
inline std::string_view after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

// What precedes the first `mark`; all without one.
inline std::string_view before(std::string_view text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}

// What a spreadsheet puts before its row of totals.
inline bool labels_a_total(std::string_view cell) {
  const std::string word = lower_case(trim(cell));
  return word == "total" || word == "totals" || word == "grand total" || word == "sum";
}

// Takes the first word from the text, with the blanks before it.
inline std::string_view take_word(std::string_view& text) {
  const auto blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  const auto* first = std::ranges::find_if_not(text, blank);
  const auto* last = std::find_if(first, text.end(), blank);
  text = {last, text.end()};
  return {first, last};
}

}  // namespace splitsim
