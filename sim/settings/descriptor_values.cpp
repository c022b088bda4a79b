#include "sim/settings/descriptor_values.h"

#include <algorithm>
#include <initializer_list>
#include <string>

#include "sim/base/text.h"

namespace splitsim {
namespace {

struct Unit {
  std::string_view stem;  // may be empty
  char optional_ending;
  std::uint64_t worth;
};

void skip_spaces(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n\v\f\r"), text.size()));
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Takes "DIGITS UNIT", then `closer`, and returns the digits. Takes nothing if they are not there.
std::string_view take_amount(std::string_view& text, const Unit& unit, std::string_view closer) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  std::string_view rest = text.substr(digits.size());
  skip_spaces(rest);
  if (digits.empty() || !take(rest, unit.stem)) return {};
  take(rest, {&unit.optional_ending, 1});
  skip_spaces(rest);
  if (!take(rest, closer)) return {};
  text = rest;
  return digits;
}

// "TOTAL (2 LARGE 3 SMALL)", where every piece is optional and the units come largest first.
std::optional<std::int64_t> parse_sum(std::string_view original,
                                      std::initializer_list<Unit> units) {
  if (const auto plain = to_integer(original)) return plain;
  const std::string lower = lower_case(original);
  std::string_view text = lower;
  const std::string_view stated_total = take_amount(text, *std::prev(units.end()), "(");
  skip_spaces(text);
  std::uint64_t sum = 0;  // wraps, as Java's long does
  bool overflow = false;
  for (const Unit& unit : units) {
    const std::string_view digits = take_amount(text, unit, "");
    if (digits.empty()) continue;
    const auto amount = to_integer(digits);
    overflow |= !amount;
    sum += static_cast<std::uint64_t>(amount.value_or(0)) * unit.worth;
  }
  take(text, ")");
  if (!text.empty()) return 0;
  const auto total = static_cast<std::int64_t>(sum);
  if (overflow || (!stated_total.empty() && to_integer(stated_total) != total)) return std::nullopt;
  return total;
}

}  // namespace

std::optional<std::int64_t> parse_descriptor_size(std::string_view text) {
  return parse_sum(text, {{"t", 'b', 1024 * kGigabyte},
                          {"g", 'b', kGigabyte},
                          {"m", 'b', kMegabyte},
                          {"k", 'b', kKilobyte},
                          {"", 'b', 1}});
}

std::optional<std::int64_t> parse_descriptor_ttl(std::string_view text) {
  if (lower_case(text) == "forever") return kTtlForever;
  const auto seconds = parse_sum(
      text, {{"day", 's', 86400}, {"hour", 's', 3600}, {"minute", 's', 60}, {"second", 's', 1}});
  if (seconds && (*seconds > kTtlForever || *seconds < -kTtlForever - 1)) return std::nullopt;
  return seconds;
}

}  // namespace splitsim
