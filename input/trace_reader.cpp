#include "input/trace_reader.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "input/limits.h"
#include "input/quantity.h"

namespace splitsim {
namespace {

using Names = std::vector<std::string>;

// The best name comes first.
const Names kTimeNames = {"time",    "timestamp",   "ts",    "datetime", "times",
                          "seconds", "timeseconds", "epoch", "date"};
const Names kMillisecondNames = {"timems",     "timestampms", "tsms",
                                 "timemillis", "millis",      "epochms"};
const Names kKeyNames = {"key", "rowkey", "row"};
const Names kSizeNames = {"size",        "valuesize", "sizebytes", "bytes",
                          "valuelength", "vlen",      "length"};

// "Row Key" and "row_key" are one name.
std::string plain_name(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char letter) { return letter >= 0 && std::isalnum(letter) == 0; });
  return plain;
}

std::optional<std::size_t> find_column(CsvReader::Fields header, const std::string& given,
                                       const Names& usual) {
  for (const std::string& name : given.empty() ? usual : Names{plain_name(given)}) {
    const auto found = std::ranges::find(header, name, plain_name);
    if (found != header.end()) return found - header.begin();
  }
  return std::nullopt;
}

std::string wanted_header(const TraceSpec& spec) {
  const auto name = [](const std::string& given, const char* usual) {
    return in_quotes(given.empty() ? usual : given);
  };
  return fmt::format(
      "a line that names the columns {}, {} and {}; time_column, key_column and size_column choose "
      "others",
      name(spec.time_column, "time"), name(spec.key_column, "key"), name(spec.size_column, "size"));
}

// What a spreadsheet puts in a cell that it cannot show, such as #DIV/0!, is no comment.
bool is_comment(std::string_view field) {
  constexpr std::array kErrors = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                  "#NUM!",   "#REF!", "#VALUE!"};
  return field.starts_with('#') && std::ranges::count(kErrors, field) == 0 &&
         field.find_first_not_of('#') != std::string_view::npos;
}

// Takes digits from the front of `text` into `number`, and gives their count.
std::size_t take_digits(std::string_view& text, std::uint64_t& number) {
  std::size_t count = 0;
  for (; count < text.size() && static_cast<unsigned char>(text[count] - '0') < 10; ++count) {
    number = 10 * number + static_cast<unsigned char>(text[count] - '0');
  }
  text.remove_prefix(count);
  return count;
}

}  // namespace

TraceReader::TraceReader(const TraceSpec& spec)
    : spec_(spec),
      csv_(
          spec.file, [this](CsvReader::Fields header) { return find_columns(header); },
          wanted_header(spec)),
      dates_(spec.date_order, spec.utc_offset) {
  if (!size_column_ && (!spec.value_size || !spec.size_column.empty())) {
    reject(
        fmt::format("the header has no column {}; name the column of value sizes with size_column, "
                    "or give the workload a value_size",
                    in_quotes(spec.size_column.empty() ? "size" : spec.size_column)));
  }
  const auto& header = csv_.header();
  for (const std::size_t column : {time_column_, key_column_, size_column_.value_or(key_column_)}) {
    if (std::ranges::count(header, plain_name(header[column]), plain_name) > 1)
      reject("the header has two columns " + in_quotes(header[column]));
  }
}

bool TraceReader::find_columns(CsvReader::Fields header) {
  auto time = find_column(header, spec_.time_column, kTimeNames);
  if (!time) time = find_column(header, spec_.time_column, kMillisecondNames);
  const auto key = find_column(header, spec_.key_column, kKeyNames);
  if (!time || !key) return false;
  time_column_ = *time;
  key_column_ = *key;
  size_column_ = find_column(header, spec_.size_column, kSizeNames);
  time_unit_ =
      std::ranges::count(kMillisecondNames, plain_name(header[*time])) > 0 ? kMillisecond : kSecond;
  return true;
}

void TraceReader::reject(const std::string& cause) const { throw InputError(csv_.origin(), cause); }

bool TraceReader::read_block(TraceBlock& block) {
  block.rows.clear();
  const std::size_t columns = csv_.header().size();
  const std::size_t last_needed = std::max({time_column_, key_column_, size_column_.value_or(0)});
  return csv_.read_block(block.text, [&](CsvReader::Fields fields) {
    if (fields.size() != columns) [[unlikely]] {
      if (fields[0].starts_with('#') && (time_column_ == 0 || fields.size() <= last_needed)) return;
      const bool surplus = fields.size() > columns &&
                           !std::ranges::all_of(fields.subspan(columns), &std::string_view::empty);
      if (surplus || fields.size() <= last_needed) {
        reject(fmt::format("the row has {}, and the header has {}{}",
                           counted(static_cast<double>(fields.size()), "field"), columns,
                           surplus ? "; a key that holds the separator needs quotes" : ""));
      }
    }
    const std::string_view time = fields[time_column_];
    if (!time.empty() && static_cast<unsigned char>(time[0] - '0') >= 10) [[unlikely]] {
      const bool comment = time_column_ == 0 && is_comment(time);
      if (comment || trim(time) == trim(csv_.header()[time_column_]))
        return;  // joined files repeat their header
    }
    block.rows.push_back(parse_row(fields));
  });
}

inline TraceRow TraceReader::parse_row(CsvReader::Fields fields) {
  const Time time = parse_time(fields[time_column_]);
  if (time < latest_ - kLongestDisorder) {
    reject(
        fmt::format("the time {} is {} before an earlier row's; rows may be at most {} out of "
                    "order, so sort the trace by time",
                    in_quotes(fields[time_column_]), print_duration(latest_ - time),
                    print_duration(kLongestDisorder)));
  }
  latest_ = std::max(latest_, time);

  std::string_view key = fields[key_column_];
  if (spec_.escaped && key.find('\\') != std::string_view::npos) {
    const auto bytes = parse_key(key);
    if (!bytes) reject("the key " + in_quotes(key) + " ends inside a \\xHH escape");
    key = key.substr(0, bytes->copy(const_cast<char*>(key.data()), key.size()));
  }
  if (key.empty()) reject("the key is empty, which HBase refuses");
  if (key.size() > limits::kKeyBytes)
    reject(fmt::format("HBase's keys have at most {} bytes", limits::kKeyBytes));
  const auto size = size_column_ ? parse_value_size(fields[*size_column_])
                                 : static_cast<std::uint32_t>(*spec_.value_size);
  return {time, XXH3_64bits(key.data(), key.size()), key.data(),
          static_cast<std::uint32_t>(key.size()), size};
}

inline Time TraceReader::parse_time(std::string_view text) {
  constexpr std::array<Time, 7> kMicrosOfLastDigit = {1000000, 100000, 10000, 1000, 100, 10, 1};
  std::string_view rest = text;
  std::uint64_t digits = 0;
  const std::size_t whole = take_digits(rest, digits);
  std::size_t decimals = 0;
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    decimals = take_digits(rest, digits);
  }
  if (!rest.empty() || whole == 0 || whole > 9 || decimals > 6 || time_unit_ != kSecond ||
      has_dates_ != false || decimal_mark_ == ',') {
    return parse_unusual_time(text);
  }
  return static_cast<Time>(digits) * kMicrosOfLastDigit[decimals];
}

Time TraceReader::parse_unusual_time(std::string_view text) {
  text = trim(text);
  if (const auto whole = to_integer(text)) return from_number(static_cast<double>(*whole));
  if (const auto date = dates_.parse(text)) {
    if (date->ambiguous)
      reject(
          "the date " + in_quotes(text) +
          R"( can be read two ways; give the workload date_order = "day_first" or "month_first")");
    if (spec_.start_time && date->since_epoch < *spec_.start_time)
      reject("the time " + in_quotes(text) + " is before the scenario's start_time");
    note_kind_of_time(true);
    return date->since_epoch;
  }
  const auto with_point = parse_local_number(text, '.');
  const auto with_comma = parse_local_number(text, ',');
  if (with_point && with_point == with_comma) {
    if (*with_point != std::trunc(*with_point))
      decimal_mark_ = text[std::min(text.find_last_of(".,"), text.size() - 1)];
    return from_number(*with_point);
  }
  if (with_point && with_comma) {
    const bool comma = decimal_mark_ == ',' || (decimal_mark_ != '.' && csv_.separator() == ';' &&
                                                text.find(',') != std::string_view::npos);
    if (!comma && decimal_mark_ != '.' && text.find(',') != std::string_view::npos) {
      reject("the comma in the time " + in_quotes(text) +
             " could mark decimals or thousands; write times with a decimal point");
    }
    return from_number(comma ? *with_comma : *with_point);
  }
  auto elapsed = parse_time_of_day(text);
  if (!elapsed) elapsed = parse_duration(text);
  if (!elapsed)
    reject("the time " + in_quotes(text) + " is neither seconds from the start nor a date");
  return from_number(static_cast<double>(*elapsed) / static_cast<double>(time_unit_));
}

// No run lasts a billion seconds, so such a number counts from 1970, in the unit that makes it
// recent.
Time TraceReader::from_number(double number) {
  if (number < 0) reject("the time is below 0");
  double seconds = number * to_seconds(time_unit_);
  const bool is_date = seconds >= 1e9;
  while (seconds >= 1e11) seconds /= 1000;
  note_kind_of_time(is_date);
  const Time time = from_seconds(seconds);
  if (is_date && spec_.start_time && time < *spec_.start_time)
    reject("the time is before the scenario's start_time");
  return time;
}

void TraceReader::note_kind_of_time(bool is_date) {
  if (has_dates_.value_or(is_date) != is_date)
    reject("the trace mixes dates with seconds from the start");
  has_dates_ = is_date;
}

inline std::uint32_t TraceReader::parse_value_size(std::string_view text) const {
  std::string_view rest = text;
  std::uint64_t digits = 0;
  if (const std::size_t count = take_digits(rest, digits); rest.empty() && count > 0 && count < 10)
    return static_cast<std::uint32_t>(digits);

  // Sizes are whole, so "2.825" has thousands. Only "2.000" leaves a doubt, which the separator
  // settles.
  const bool comma_marks_decimals = csv_.separator() == ';';
  auto bytes = parse_local_number(text, comma_marks_decimals ? ',' : '.');
  if (bytes && *bytes != std::trunc(*bytes))
    bytes = parse_local_number(text, comma_marks_decimals ? '.' : ',');
  if (bytes && *bytes != std::trunc(*bytes))
    reject("the size " + in_quotes(text) + " is not a whole number of bytes");
  if (!bytes) bytes = parse_size(text);
  if (!bytes || *bytes < 0 || *bytes > limits::kValueBytes)
    reject("the size " + in_quotes(text) + " is not a number of bytes from 0 to 2 GB");
  return static_cast<std::uint32_t>(*bytes);
}

}  // namespace splitsim
