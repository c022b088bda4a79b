// A table of writes, with a header that names its columns.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>

#include "input/text/csv_reader.h"
#include "input/text/words.h"
#include "input/traces/formats.h"
#include "input/traces/row_parser.h"

namespace splitsim {
namespace {

// What a spreadsheet puts in a cell that it cannot show, such as #DIV/0!, is no comment.
bool is_comment(std::string_view field) {
  constexpr std::array kErrors = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                  "#NUM!",   "#REF!", "#VALUE!"};
  return field.starts_with('#') && std::ranges::count(kErrors, field) == 0 &&
         field.find_first_not_of('#') != std::string_view::npos;
}

class CsvTrace final : public TraceReader {
 public:
  explicit CsvTrace(TraceInput& input)
      : parser_(input.spec, facts_, [this] { return csv_.origin(); }),
        csv_(
            input.spec.file, std::move(input.bytes),
            [&](CsvReader::Fields header) { return find_columns(header, input.spec); },
            "a line that names the columns " + wanted_columns(input.spec)) {
    const TraceSpec& spec = input.spec;
    if (csv_.separator() == ';') parser_.expect_decimal_commas();
    if (!columns_[kSize] && (!spec.value_size || !spec.size_column.empty())) {
      parser_.reject(fmt::format(
          "the header has no column {}; name the column of value sizes with size_column, or give "
          "the workload a value_size",
          in_quotes(spec.size_column.empty() ? "size" : spec.size_column)));
    }
    const auto& header = csv_.header();
    for (const Role role : {kTime, kKey, kSize}) {
      if (!columns_[role]) continue;
      const std::string& name = header[*columns_[role]];
      if (std::ranges::count(header, plain_name(name), plain_name) > 1)
        parser_.reject("the header has two columns " + in_quotes(name));
      last_needed_ = std::max(last_needed_, *columns_[role]);
    }
    lead_ = columns_[kTime].value_or(*columns_[kKey]);
    if (spec.ignores_times) columns_[kTime].reset();
    only_puts_ = std::count(columns_.begin(), columns_.end(), std::nullopt) == kRoles - 3 &&
                 columns_[kTime] && columns_[kSize];
  }

  bool read_block(TraceBlock& block) override {
    block.rows.clear();
    return csv_.read_block(block.text, [&](CsvReader::Fields fields) {
      const std::string_view lead = fields[std::min(lead_, fields.size() - 1)];
      const bool usual = fields.size() == csv_.header().size() && !lead.empty() &&
                         static_cast<unsigned char>(lead[0] - '0') < 10;
      if (!usual && !holds_a_row(fields)) [[unlikely]]
        return;
      TraceRow& row = block.rows.emplace_back();
      if (only_puts_) {
        parser_.parse_put(lead, fields[*columns_[kKey]], fields[*columns_[kSize]], row);
      } else if (!parser_.parse(by_role(fields), row)) {
        block.rows.pop_back();
      }
    });
  }

 private:
  bool find_columns(CsvReader::Fields header, const TraceSpec& spec) {
    columns_ = {};
    Heading best;
    for (std::size_t column = 0; column < header.size(); ++column) {
      const Heading heading = heading_of(header[column], spec);
      for (std::size_t role = 0; role < kRoles; ++role) {
        if (best.improve(role, heading)) columns_[role] = column;
      }
    }
    parser_.set_time_unit(best.in_milliseconds);
    doubts_operation_ = columns_[kOperation] && plain_name(header[*columns_[kOperation]]) == "type";
    return columns_[kKey] && (columns_[kTime] || spec.ignores_times);
  }

  bool holds_a_row(CsvReader::Fields fields) const {
    const std::size_t columns = csv_.header().size();
    const bool time_comes_first = columns_[kTime] == 0U;
    if (fields.size() == 1 && fields[0].starts_with("```")) return false;
    if (fields.size() != columns) {
      if (fields[0].starts_with('#') && (time_comes_first || fields.size() <= last_needed_))
        return false;
      const bool surplus = fields.size() > columns &&
                           !std::ranges::all_of(fields.subspan(columns), &std::string_view::empty);
      if (surplus || fields.size() <= last_needed_) {
        parser_.reject(fmt::format("the row has {}, and the header has {}{}",
                                   counted(static_cast<double>(fields.size()), "field"), columns,
                                   surplus ? "; a key that holds the separator needs quotes" : ""));
      }
    }
    // Joined files repeat their header.
    return !(time_comes_first && is_comment(fields[0])) &&
           trim(fields[lead_]) != trim(csv_.header()[lead_]);
  }

  RoleFields by_role(CsvReader::Fields fields) {
    RoleFields roles;
    for (std::size_t role = 0; role < kRoles; ++role) {
      if (columns_[role] && *columns_[role] < fields.size()) roles[role] = fields[*columns_[role]];
    }
    // A column "type" often holds something else.
    if (std::exchange(doubts_operation_, false) &&
        !operation_named(roles[kOperation].value_or(""))) {
      columns_[kOperation].reset();
      roles[kOperation].reset();
    }
    return roles;
  }

  std::array<std::optional<std::size_t>, kRoles> columns_;
  bool doubts_operation_ = false;
  RowParser parser_;
  CsvReader csv_;
  std::size_t lead_ = 0;  // the column that tells a row from other lines
  std::size_t last_needed_ = 0;
  bool only_puts_ = false;
};

}  // namespace

std::unique_ptr<TraceReader> open_csv_trace(TraceInput& input) {
  return std::make_unique<CsvTrace>(input);
}

}  // namespace splitsim
