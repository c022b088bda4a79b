#include "input/text/quantity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz";

// Takes "NUMBER UNIT" from the front of lower-case text.
std::pair<std::optional<double>, std::string_view> take_amount(std::string_view& text) {
  const std::string_view number = text.substr(0, text.find_first_of(kLetters));
  text.remove_prefix(number.size());
  const std::string_view unit = text.substr(0, text.find_first_not_of(kLetters));
  text = trim(text.substr(unit.size()));
  return {to_number(trim(number)), unit};
}

std::optional<Time> time_unit(std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, Time>, 17> kUnits = {
      {{"ms", kMillisecond},
       {"milli", kMillisecond},
       {"millisecond", kMillisecond},
       {"s", kSecond},
       {"sec", kSecond},
       {"second", kSecond},
       {"m", kMinute},
       {"min", kMinute},
       {"minute", kMinute},
       {"h", kHour},
       {"hr", kHour},
       {"hour", kHour},
       {"d", kDay},
       {"day", kDay},
       {"w", 7 * kDay},
       {"week", 7 * kDay},
       {"y", 365 * kDay}}};
  if (unit.size() > 2 && unit.ends_with('s')) unit.remove_suffix(1);
  const auto* found = std::ranges::find(kUnits, unit == "year" ? "y" : unit,
                                        &std::pair<std::string_view, Time>::first);
  return found == kUnits.end() ? std::nullopt : std::optional(found->second);
}

// Whether `digits` has `mark` before each group of three, and nowhere else.
bool is_grouped_by(std::string_view digits, char mark) {
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits[0] == '0') return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (((digits.size() - i) % 4 == 0) != (digits[i] == mark)) return false;
  }
  return true;
}

}  // namespace

std::optional<double> parse_size(std::string_view text) {
  if (const auto bytes = to_number(trim(text))) return bytes;
  const std::string lower = lower_case(trim(text));
  std::string_view rest = lower;
  const auto [number, unit] = take_amount(rest);
  if (!number || !rest.empty()) return std::nullopt;
  if (unit == "b" || unit == "byte" || unit == "bytes") return number;
  const std::size_t power = std::string_view("kmgtp").find(unit[0]);
  const std::string_view ending = unit.substr(1);
  if (power == std::string_view::npos || (!ending.empty() && ending != "b" && ending != "ib"))
    return std::nullopt;
  return std::ldexp(*number, 10 * (static_cast<int>(power) + 1));
}

std::optional<double> parse_share(std::string_view text) {
  text = trim(text);
  if (!text.ends_with('%')) return to_number(text);
  const auto percent = to_number(trim(text.substr(0, text.size() - 1)));
  return percent ? std::optional(*percent / 100) : std::nullopt;
}

std::optional<Time> parse_duration(std::string_view text) {
  if (const auto seconds = to_number(trim(text))) return from_seconds(*seconds);
  const std::string lower = lower_case(trim(text));
  std::string_view rest = lower;
  double seconds = 0;
  do {
    const auto [number, unit] = take_amount(rest);
    const auto worth = time_unit(unit);
    if (!number || !worth) return std::nullopt;
    seconds += *number * to_seconds(*worth);
  } while (!rest.empty());
  return from_seconds(seconds);
}

std::optional<double> parse_local_number(std::string_view text, char decimal_mark) {
  constexpr std::size_t kLongest = 400;  // above any double's digits
  if (trim(text).size() > kLongest) return std::nullopt;
  std::string digits(trim(text));
  for (const std::string_view space : {"\u00A0", "\u202F", "\u2019", "'"}) {
    for (std::size_t at = 0; (at = digits.find(space)) != std::string::npos;)
      digits.replace(at, space.size(), " ");
  }
  std::size_t decimals = digits.find_last_of(".,");
  if (decimals != std::string::npos && is_grouped_by(digits, digits[decimals]) &&
      (digits[decimals] != decimal_mark || digits.size() > 7)) {
    decimals = std::string::npos;
  }
  std::string whole = digits.substr(0, decimals);
  for (const char mark : {',', '.', ' '}) {
    if (is_grouped_by(whole, mark)) std::erase(whole, mark);
  }
  return to_number(decimals == std::string::npos ? whole
                                                 : whole + "." + digits.substr(decimals + 1));
}

}  // namespace splitsim
