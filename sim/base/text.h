// Text for people, and the little that every reader of their text needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/time.h"

namespace splitsim {

constexpr std::int64_t kKilobyte = 1024;
constexpr std::int64_t kMegabyte = 1024 * kKilobyte;
constexpr std::int64_t kGigabyte = 1024 * kMegabyte;

std::string print_bytes(double bytes);  // "1.5 GB", in powers of 1024
std::string print_bytes(std::int64_t bytes);
std::string print_duration(Time duration);  // "2d 3h", "1.2s"
std::string print_count(double count);      // "1,234,567"
std::string print_percent(double share);    // "12%"
// "1 split", "3 splits"
std::string counted(double count, std::string_view noun);

// The user's text in quotes, cut short if long, and harmless on a terminal.
std::string in_quotes(std::string_view text);

// With \xHH for every control character but the newline.
std::string for_terminal(std::string_view text);

// A spreadsheet would run a cell that begins so.
bool looks_like_formula(std::string_view text);
// A printed key with such a first byte as \xHH.
std::string key_for_spreadsheet(std::string printed_key);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

// The whole text as a finite decimal number.
std::optional<double> to_number(std::string_view text);
std::optional<std::int64_t> to_integer(std::string_view text, int base = 10);

// The candidate that the fewest edits turn `word` into, if `most_edits` are enough.
std::optional<std::string> nearest(std::string_view word,
                                   const std::vector<std::string>& candidates,
                                   std::size_t most_edits);

// The end of a message about a word that is none of `known`: the nearest of them, or else all.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

}  // namespace splitsim
