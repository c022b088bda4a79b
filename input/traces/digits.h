// The quick way with the numbers that nearly every row of a trace has.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "sim/base/time.h"

namespace splitsim {

// Takes digits from the front of `text` into `number`, and gives their count.
inline std::size_t take_digits(std::string_view& text, std::uint64_t& number) {
  std::size_t count = 0;
  for (; count < text.size() && static_cast<unsigned char>(text[count] - '0') < 10; ++count)
    number = 10 * number + static_cast<unsigned char>(text[count] - '0');
  text.remove_prefix(count);
  return count;
}

// At most 18 digits, or else -1.
inline std::int64_t parse_digits(std::string_view text) {
  std::uint64_t number = 0;
  const std::size_t count = take_digits(text, number);
  return text.empty() && count > 0 && count <= 18 ? static_cast<std::int64_t>(number) : -1;
}

// As parse_digits(), without a branch on the length. Eight bytes must be readable from the text's
// start.
inline std::int64_t parse_padded_digits(std::string_view text) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  if (text.size() - 1 >= 8) return parse_digits(text);
  std::uint64_t word = 0;
  std::memcpy(&word, text.data(), sizeof word);
  word = (word ^ '0' * kOnes) << (64 - 8 * text.size());
  if (((word | (word + 0x76 * kOnes)) & 0x80 * kOnes) != 0) return -1;
  word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
  word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
  return static_cast<std::uint32_t>(word * 10000 + (word >> 32));
}

// Digits with or without a point, in seconds or milliseconds, and no finer than a Time; or else -1.
inline Time parse_plain_time(std::string_view text, Time unit) {
  static constexpr std::array<Time, 7> kMicrosOfLastDigit = {1000000, 100000, 10000, 1000,
                                                             100,     10,     1};
  std::uint64_t digits = 0;
  const std::size_t whole = take_digits(text, digits);
  std::size_t decimals = unit == kSecond ? 0 : 3;
  if (unit == kSecond && text.starts_with('.')) {
    text.remove_prefix(1);
    decimals = take_digits(text, digits);
  }
  if (!text.empty() || whole == 0 || whole > 12 || decimals > 6) return -1;
  return static_cast<Time>(digits) * kMicrosOfLastDigit[decimals];
}

}  // namespace splitsim
