#include "sim/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "sim/base/key.h"

namespace splitsim {
namespace {

std::string three_digits(double value) {
  return value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string print_bytes(double bytes) {
  constexpr std::array kUnits = {"B", "KB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return three_digits(bytes) + " " + kUnits.at(unit);
}

std::string print_bytes(std::int64_t bytes) { return print_bytes(static_cast<double>(bytes)); }

std::string print_duration(Time duration) {
  const auto in_two_units = [duration](Time large, const char* name, Time small, const char* rest) {
    const Time count = duration % large / small;
    return fmt::format("{}{}", duration / large, name) +
           (count > 0 ? fmt::format(" {}{}", count, rest) : "");
  };
  if (duration >= kDay) return in_two_units(kDay, "d", kHour, "h");
  if (duration >= kHour) return in_two_units(kHour, "h", kMinute, "min");
  if (duration >= 2 * kMinute) return in_two_units(kMinute, "min", kSecond, "s");
  return three_digits(to_seconds(duration)) + "s";
}

std::string print_count(double count) {
  std::string digits = fmt::format("{:.0f}", std::max(count, 0.0));
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string print_percent(double share) {
  const double percent = 100 * share;
  return percent > 0 && percent < 10 ? fmt::format("{:.2g}%", percent)
                                     : fmt::format("{:.0f}%", percent);
}

std::string counted(double count, std::string_view noun) {
  const std::string number = print_count(count);
  const char* plural = noun.ends_with("sh") ? "es" : "s";
  return fmt::format("{} {}{}", number, noun, number == "1" ? "" : plural);
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  std::string shown = "\"";
  for (const char character : text.substr(0, kLongest)) {
    shown += character == '\\' ? "\\" : print_key({&character, 1});
  }
  return shown + (text.size() > kLongest ? "...\"" : "\"");
}

std::string for_terminal(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool is_c1_control =
        byte == 0xC2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) < 0xA0;
    if (is_c1_control) {
      safe += print_key(text.substr(i++, 2));
    } else if ((byte < ' ' && byte != '\n') || byte == 0x7F) {
      safe += print_key(text.substr(i, 1));
    } else {
      safe += text[i];
    }
  }
  return safe;
}

bool looks_like_formula(std::string_view text) {
  return !text.empty() && std::string_view("=+-@ ").find(text[0]) != std::string_view::npos;
}

std::string key_for_spreadsheet(std::string printed_key) {
  if (looks_like_formula(printed_key) || printed_key.starts_with('"'))
    printed_key.replace(0, 1, fmt::format("\\x{:02X}", printed_key[0]));
  return printed_key;
}

std::string_view trim(std::string_view text) {
  const auto blank = [](char character) { return static_cast<unsigned char>(character) <= ' '; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::optional<double> to_number(std::string_view text) {
  text = without_plus(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<std::int64_t> to_integer(std::string_view text, int base) {
  text = without_plus(text);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

std::optional<std::string> nearest(std::string_view word,
                                   const std::vector<std::string>& candidates,
                                   std::size_t most_edits) {
  std::optional<std::string> best;
  std::size_t fewest = most_edits + 1;
  for (const std::string& candidate : candidates) {
    if (word.size() > candidate.size() + most_edits) continue;
    const std::size_t edits = edit_distance(lower_case(word), lower_case(candidate));
    if (edits < fewest) {
      fewest = edits;
      best = candidate;
    }
  }
  return best;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  const std::size_t most_edits = std::clamp<std::size_t>(word.size() / 2, 2, 6);
  if (const auto near = nearest(word, known, most_edits))
    return "; did you mean " + in_quotes(*near) + "?";
  return known.empty() ? "" : fmt::format("; expected one of: {}", fmt::join(known, ", "));
}

}  // namespace splitsim
