#include "input/exports/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "input/exports/export_limits.h"
#include "input/text/date.h"

namespace splitsim {

void ExportFile::add(Snapshot& snapshot, SeenRegion region) const {
  if (region.name.is_replica) return;
  if (++exports.regions_seen > limits::kRegionsSeen ||
      snapshot.regions.size() >= 2 * std::size_t{limits::kRegions}) {
    throw InputError(origin(), fmt::format("one export may name at most {} regions, and all {}",
                                           print_count(2 * limits::kRegions),
                                           print_count(limits::kRegionsSeen)));
  }
  if (region.line == 0) region.line = line;
  snapshot.regions.push_back(std::move(region));
}

void ExportFile::report(const Origin& where, std::string_view finding) const {
  exports.findings.push_back(fmt::format("{}: {}", where.text(), finding));
}

void ExportFile::learn(const std::string& name, std::string_view value, int weight) const {
  exports.learn(name, {std::string(value), weight, taken ? taken->since_epoch : kNever});
}

void ExportFile::gather(std::string& text, std::string_view more) const {
  if (text.size() + more.size() > limits::kSettingsFileBytes) {
    throw InputError(origin(), "one document, table or server of an export may hold at most " +
                                   print_bytes(static_cast<double>(limits::kSettingsFileBytes)));
  }
  text += more;
}

std::optional<double> leading_amount(std::string_view text) {
  text = trim(text);
  double amount = -1;
  std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
  return amount >= 0 && amount <= 0x1p62 ? std::optional(amount) : std::nullopt;
}

std::optional<int> leading_count(std::string_view text) {
  const auto amount = leading_amount(text);
  return amount && *amount < 1e9 ? std::optional(static_cast<int>(*amount)) : std::nullopt;
}

std::optional<double> printed_size(std::string_view text) {
  text = trim(text);
  const std::size_t unit = std::min(text.size(), text.find_first_not_of("0123456789., "));
  std::string digits(text.substr(0, unit));
  std::ranges::replace(digits, ',', '.');  // Java prints in the server's locale
  const auto amount = leading_amount(digits);
  if (!amount || unit == text.size()) return amount;
  const std::size_t power = std::string_view("kmgtp").find(static_cast<char>(text[unit] | ' '));
  return std::min(0x1p62, std::ldexp(*amount, 10 * static_cast<int>(power + 1)));
}

std::optional<Time> ClockFace::read(std::string_view day, std::string_view time_of_day) {
  if (day != day_) {
    day_ = day;
    const auto date =
        DateParser(DateOrder::kUnknown, 0).parse(day.size() == 8 ? "20" + day_ : day_);
    midnight_ = date && !date->ambiguous ? std::optional(date->since_epoch) : std::nullopt;
  }
  const auto digits = [time_of_day](std::size_t at, std::size_t count) {
    return at + count > time_of_day.size() ? std::nullopt
                                           : to_integer(time_of_day.substr(at, count));
  };
  const auto hours = digits(0, 2);
  const auto minutes = digits(3, 2);
  if (!midnight_ || !hours || !minutes) return std::nullopt;
  return *midnight_ + *hours * kHour + *minutes * kMinute + digits(6, 2).value_or(0) * kSecond +
         digits(9, 3).value_or(0) * kMillisecond;
}

}  // namespace splitsim
