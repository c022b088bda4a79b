#include "input/traces/row_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "input/text/quantity.h"
#include "input/text/words.h"
#include "sim/base/key.h"

namespace splitsim {
namespace {

using Names = std::vector<std::string_view>;

const Names kMillisecondNames = {"timems",     "timestampms", "tsms",
                                 "timemillis", "millis",      "epochms"};
// By role; the best name comes first.
const std::array<Names, kRoles> kNames = {{
    {"time", "timestamp", "ts", "datetime", "times", "seconds", "timeseconds", "epoch", "date"},
    {"key", "rowkey", "row"},
    {"size", "valuesize", "sizebytes", "bytes", "valuelength", "vlen", "length"},
    {"op", "operation", "type"},
    {"table", "tablename"},
    {"family", "columnfamily", "cf"},
    {"qualifier", "columnqualifier", "cq"},
}};

}  // namespace

Heading heading_of(std::string_view name, const TraceSpec& spec) {
  const std::string plain = plain_name(name);
  const auto rank_in = [&plain](const Names& names) {
    const auto found = std::ranges::find(names, plain);
    return found == names.end() ? Heading::kUnfit : static_cast<int>(found - names.begin());
  };
  Heading heading;
  std::ranges::transform(kNames, heading.ranks.begin(), rank_in);
  heading.in_milliseconds = rank_in(kMillisecondNames) != Heading::kUnfit;
  if (heading.in_milliseconds)
    heading.ranks[kTime] = static_cast<int>(kNames[kTime].size()) + rank_in(kMillisecondNames);
  const std::array given = {&spec.time_column, &spec.key_column, &spec.size_column};
  for (const Role role : {kTime, kKey, kSize}) {
    if (given[role]->empty()) continue;
    heading.ranks[role] = plain_name(*given[role]) == plain ? 0 : Heading::kUnfit;
    if (heading.ranks[role] == 0)
      std::fill(heading.ranks.begin() + kOperation, heading.ranks.end(), Heading::kUnfit);
  }
  return heading;
}

std::string wanted_columns(const TraceSpec& spec) {
  const auto name = [](const std::string& given, const char* usual) {
    return in_quotes(given.empty() ? usual : given);
  };
  return fmt::format("{}, {} and {}; time_column, key_column and size_column choose others",
                     name(spec.time_column, "time"), name(spec.key_column, "key"),
                     name(spec.size_column, "size"));
}

std::optional<Operation> operation_named(std::string_view word) {
  constexpr Operation kPut{CellKind::kPut};
  constexpr Operation kDelete{CellKind::kDeleteRow};
  constexpr Operation kDeleteColumn{CellKind::kDeleteColumn};
  static const std::map<std::string, Operation> kWords = {
      {"put", kPut},
      {"p", kPut},
      {"write", kPut},
      {"w", kPut},
      {"insert", kPut},
      {"update", kPut},
      {"upsert", kPut},
      {"set", kPut},
      {"append", kPut},
      {"increment", kPut},
      {"delete", kDelete},
      {"del", kDelete},
      {"d", kDelete},
      {"remove", kDelete},
      {"deleteall", kDelete},
      {"deleterow", kDelete},
      {"deletecolumn", kDeleteColumn},
      {"deletecolumns", kDeleteColumn},
      {"deletefamily", {CellKind::kDeleteFamily}},
      {"get", {}},
      {"read", {}},
      {"scan", {}}};
  const auto found = kWords.find(plain_name(word));
  return found == kWords.end() ? std::nullopt : std::optional(found->second);
}

RowParser::RowParser(const TraceSpec& spec, TraceFacts& facts, std::function<Origin()> origin)
    : spec_(spec),
      facts_(facts),
      names_(facts),
      origin_(std::move(origin)),
      dates_(spec.date_order, spec.utc_offset) {}

void RowParser::reject(const std::string& cause) const { throw InputError(origin_(), cause); }

void RowParser::reject_disorder(std::string_view text, Time time) const {
  reject(fmt::format(
      "the time {} is {} before an earlier row's; rows may be at most {} out of "
      "order, so sort the trace by time",
      in_quotes(text), print_duration(latest_ - time), print_duration(kLongestDisorder)));
}

// A delete is of the narrowest thing that its record names.
std::optional<CellKind> RowParser::parse_operation(const RoleFields& fields) {
  const std::string_view word = trim(fields[kOperation].value_or(""));
  const auto operation = word.empty() ? Operation{CellKind::kPut} : operation_named(word);
  if (!operation && !std::exchange(warned_of_operation_, true)) {
    facts_.warnings.push_back(origin_().short_text() + ": operations such as " + in_quotes(word) +
                              " are neither put, delete nor get, and count as puts");
  }
  if (!operation) return CellKind::kPut;
  if (operation->kind != CellKind::kDeleteRow) return operation->kind;
  if (!fields[kQualifier].value_or("").empty()) return CellKind::kDeleteColumn;
  return trim(fields[kFamily].value_or("")).empty() ? CellKind::kDeleteRow
                                                    : CellKind::kDeleteFamily;
}

bool RowParser::parse(const RoleFields& fields, TraceRow& row) {
  const std::optional<CellKind> kind = parse_operation(fields);
  if (!kind) return false;
  row.kind = *kind;
  if (fields[kTime]) row.time = parse_time(*fields[kTime]);
  parse_key_into(*fields[kKey], row);
  if (row.kind == CellKind::kPut) {
    if (!fields[kSize] && !spec_.value_size)
      reject("the put has no size; name it with size_column, or give the workload a value_size");
    row.value_size = fields[kSize] ? value_size(*fields[kSize], parse_digits(*fields[kSize]))
                                   : static_cast<std::uint32_t>(*spec_.value_size);
  }
  if (fields[kTable]) row.table = names_.table(trim(*fields[kTable]), origin_);
  if (fields[kFamily]) row.family = names_.family(trim(*fields[kFamily]));
  if (fields[kQualifier] && row.kind <= CellKind::kDeleteColumn)
    row.set_qualifier(spec_.escaped ? unescape(*fields[kQualifier]) : *fields[kQualifier]);
  return true;
}

std::string_view RowParser::unescape(std::string_view key) const {
  if (key.find('\\') == std::string_view::npos) return key;
  const auto bytes = parse_key(key);
  if (!bytes) reject("the key " + in_quotes(key) + " ends inside a \\xHH escape");
  return key.substr(0, bytes->copy(const_cast<char*>(key.data()), key.size()));
}

// Busy traces have one date on many rows.
Time RowParser::parse_unusual_time_once(std::string_view text) {
  if (text != last_time_text_ || text.empty()) {
    last_time_ = parse_unusual_time(text);
    last_time_text_ = text;
  }
  return last_time_;
}

Time RowParser::parse_unusual_time(std::string_view text) {
  text = trim(text);
  if (const auto whole = to_integer(text)) return from_number(static_cast<double>(*whole));
  if (const auto date = dates_.parse(text)) {
    if (date->ambiguous)
      reject(
          "the date " + in_quotes(text) +
          R"( can be read two ways; give the workload date_order = "day_first" or "month_first")");
    if (spec_.start_time && date->since_epoch < *spec_.start_time)
      reject("the time " + in_quotes(text) + " is before the scenario's start_time");
    note_clock(date->names_zone ? TraceFacts::Clock::kDates : TraceFacts::Clock::kLocalDates);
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
    const bool comma = decimal_mark_ == ',' || (decimal_mark_ != '.' && expects_decimal_commas_ &&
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

// A number that counts from 1970 has the unit that makes it recent.
Time RowParser::from_number(double number) {
  if (number < 0) reject("the time is below 0");
  double seconds = number * to_seconds(time_unit_);
  const bool is_date = seconds >= to_seconds(kFirstDate);
  while (seconds >= 1e11) seconds /= 1000;
  // Spreadsheets count days from 1900, and these are the years 2000 to 2050.
  if (!knows_clock_ && number > 36526 && number < 54789 && number != std::trunc(number)) {
    facts_.warnings.push_back(origin_().short_text() +
                              ": the times were read as numbers; if they are a spreadsheet's days, "
                              "save them as dates");
  }
  note_clock(is_date ? TraceFacts::Clock::kDates : TraceFacts::Clock::kSeconds);
  const Time time = from_seconds(seconds);
  if (is_date && spec_.start_time && time < *spec_.start_time)
    reject("the time is before the scenario's start_time");
  return time;
}

void RowParser::note_clock(TraceFacts::Clock clock) {
  if (!std::exchange(knows_clock_, true)) facts_.clock = clock;
  if (facts_.has_dates() != (clock != TraceFacts::Clock::kSeconds))
    reject("the trace mixes dates with seconds from the start");
  plain_times_ = clock == TraceFacts::Clock::kSeconds && decimal_mark_ != ',';
}

std::uint32_t RowParser::parse_unusual_size(std::string_view text) const {
  // Sizes are whole, so "2.825" has thousands. Only "2.000" leaves a doubt, which the separator
  // settles.
  auto bytes = parse_local_number(text, expects_decimal_commas_ ? ',' : '.');
  if (bytes && *bytes != std::trunc(*bytes))
    bytes = parse_local_number(text, expects_decimal_commas_ ? '.' : ',');
  if (bytes && *bytes != std::trunc(*bytes))
    reject("the size " + in_quotes(text) + " is not a whole number of bytes");
  if (!bytes) bytes = parse_size(text);
  if (!bytes || *bytes < 0 || *bytes > limits::kValueBytes)
    reject("the size " + in_quotes(text) + " is not a number of bytes from 0 to 2 GB");
  return static_cast<std::uint32_t>(*bytes);
}

}  // namespace splitsim
