#include "input/text/date.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "sim/base/text.h"

namespace splitsim {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }
bool is_letter(char character) { return (character | ' ') >= 'a' && (character | ' ') <= 'z'; }

struct Digits {
  std::int64_t value = 0;
  std::size_t count = 0;
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(trim(text)) {}

  bool done() const { return rest_.empty(); }
  char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  bool take_any(std::string_view characters) {
    if (done() || characters.find(rest_[0]) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void skip(std::string_view characters) {
    while (take_any(characters)) {
    }
  }

  Digits take_digits(std::size_t most) {
    Digits digits;
    for (; digits.count < most && is_digit(peek()); ++digits.count, rest_.remove_prefix(1)) {
      digits.value = 10 * digits.value + (rest_[0] - '0');
    }
    return digits;
  }

  std::string take_word() {
    std::string word;
    for (; is_letter(peek()); rest_.remove_prefix(1)) word += static_cast<char>(rest_[0] | ' ');
    return word;
  }

  bool take_word(std::string_view wanted) {
    Scanner ahead = *this;
    ahead.skip(" ");
    if (ahead.take_word() != wanted) return false;
    *this = ahead;
    return true;
  }

  bool at_time_of_day() const {
    return is_digit(peek()) && (peek(1) == ':' || (is_digit(peek(1)) && peek(2) == ':'));
  }

  std::optional<Time> take_time_of_day() {
    const Digits hours = take_digits(5);
    if (hours.count == 0 || !take_any(":")) return std::nullopt;
    const Digits minutes = take_digits(2);
    const Digits seconds = take_any(":") ? take_digits(2) : Digits{0, 2};
    if (minutes.count != 2 || seconds.count != 2 || minutes.value > 59 || seconds.value > 60)
      return std::nullopt;
    Digits fraction = take_any(".,") ? take_digits(6) : Digits{};
    skip("0123456789");
    for (; fraction.count < 6; ++fraction.count) fraction.value *= 10;
    std::int64_t hour = hours.value;
    if (const bool after_noon = take_word("pm"); after_noon || take_word("am")) {
      if (hour > 12) return std::nullopt;
      hour = hour % 12 + (after_noon ? 12 : 0);
    }
    return hour * kHour + minutes.value * kMinute + seconds.value * kSecond + fraction.value;
  }

  std::optional<Time> take_zone() {
    const bool named = take_word("z") || take_word("utc") || take_word("gmt");
    skip(" ");
    const Time sign = peek() == '-' ? -1 : 1;
    if (!take_any("+-")) return named ? std::optional<Time>(0) : std::nullopt;
    const Time hours = take_digits(2).value * kHour;
    take_any(":");
    return sign * (hours + take_digits(2).value * kMinute);
  }

 private:
  std::string_view rest_;
};

// The pieces of a date in the order written.
struct Pieces {
  std::array<Digits, 3> numbers;
  std::size_t count = 0;
  std::int64_t named_month = 0;
  bool dotted = false;
  std::optional<Time> time_of_day;
  std::optional<Time> zone;
};

bool take_name(Scanner& scanner, Pieces& pieces) {
  constexpr std::string_view kMonths = "jan feb mar apr may jun jul aug sep oct nov dec ";
  constexpr std::string_view kWeekdays = "mon tue wed thu fri sat sun ";
  const std::string word = scanner.take_word();
  if (word.size() < 3)
    return word == "t" || word == "st" || word == "nd" || word == "rd" || word == "th" ||
           word == "at";
  const std::size_t month = kMonths.find(word.substr(0, 3));
  if (month != std::string_view::npos)
    pieces.named_month = static_cast<std::int64_t>(month / 4 + 1);
  return month != std::string_view::npos ||
         kWeekdays.find(word.substr(0, 3)) != std::string_view::npos;
}

std::optional<Pieces> cut_into_pieces(std::string_view text) {
  Scanner scanner(text);
  Pieces pieces;
  for (; !scanner.done(); scanner.skip(" ,-/._:")) {
    if (!pieces.time_of_day && pieces.count > 0 && scanner.at_time_of_day()) {
      pieces.time_of_day = scanner.take_time_of_day();
      if (!pieces.time_of_day || *pieces.time_of_day > kDay) return std::nullopt;
      pieces.zone = scanner.take_zone();
    } else if (is_digit(scanner.peek()) && pieces.count < pieces.numbers.size()) {
      const Digits number = scanner.take_digits(4);
      // Three digits are a group of thousands, as in 1,006.25.
      if (number.count == 3 || is_digit(scanner.peek())) return std::nullopt;
      pieces.numbers.at(pieces.count++) = number;
      pieces.dotted |= scanner.peek() == '.';
    } else if (!take_name(scanner, pieces)) {
      return std::nullopt;
    }
  }
  return pieces.count + (pieces.named_month > 0 ? 1 : 0) == 3 ? std::optional(pieces)
                                                              : std::nullopt;
}

}  // namespace

std::optional<Date> DateParser::parse(std::string_view text) {
  const auto pieces = cut_into_pieces(text);
  if (!pieces) return std::nullopt;
  const auto& [first, second, third] = pieces->numbers;
  std::array<std::int64_t, 3> ymd = {first.value, second.value, third.value};
  if (pieces->named_month > 0) {
    ymd = {second.value, pieces->named_month, first.value};
    if (first.count == 4) std::swap(ymd[0], ymd[2]);
  } else if (first.count != 4) {
    if (order_ == DateOrder::kUnknown && (first.value > 12 || pieces->dotted))
      order_ = DateOrder::kDayFirst;
    if (order_ == DateOrder::kUnknown && second.value > 12) order_ = DateOrder::kMonthFirst;
    if (order_ == DateOrder::kUnknown && first.value != second.value)
      return Date{.ambiguous = true};
    ymd = {third.value, second.value, first.value};
    if (order_ == DateOrder::kMonthFirst) std::swap(ymd[1], ymd[2]);
  }
  if (ymd[0] < 100) ymd[0] += 2000;
  if (ymd[1] > 12 || ymd[2] > 31) return std::nullopt;
  const auto day = std::chrono::year(static_cast<int>(ymd[0])) / static_cast<int>(ymd[1]) /
                   static_cast<int>(ymd[2]);
  if (!day.ok()) return std::nullopt;
  const Time offset = pieces->zone.value_or(utc_offset_);
  return Date{std::chrono::sys_days(day).time_since_epoch().count() * kDay +
                  pieces->time_of_day.value_or(0) - offset,
              offset, pieces->zone.has_value()};
}

std::optional<Time> parse_time_of_day(std::string_view text) {
  Scanner scanner(text);
  const auto time = scanner.take_time_of_day();
  return scanner.done() ? time : std::nullopt;
}

}  // namespace splitsim
