// Picking pieces out of a line of text.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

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

// What ends the lines of a file that begins with this text: a line feed, unless it has only
// returns.
inline char line_end_of(std::string_view text) {
  return !holds(text, "\n") && holds(text, "\r") ? '\r' : '\n';
}

// Cuts at each separator that is not in double quotes, and drops the quotes.
inline std::vector<std::string> cut_outside_quotes(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  bool inside_quotes = false;
  for (const char character : text) {
    if (character == '"') {
      inside_quotes = !inside_quotes;
    } else if (character == separator && !inside_quotes) {
      pieces.emplace_back();
    } else {
      pieces.back() += character;
    }
  }
  return pieces;
}

// "Row Key" and "row_key" are one name.
inline std::string plain_name(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain,
                [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; });
  return plain;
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
