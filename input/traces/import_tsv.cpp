// The input of HBase's ImportTsv: a row a line, without quotes, escapes or times.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>

#include "input/text/line_reader.h"
#include "input/text/words.h"
#include "input/traces/formats.h"
#include "input/traces/names.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr std::string_view kRowKey = "hbase_row_key";
constexpr std::array kNoCells = {"", "hbase_ts_key", "hbase_attributes_key",
                                 "hbase_cell_visibility", "hbase_cell_ttl"};

void cut_at(char separator, std::string_view line, std::vector<std::string_view>& fields) {
  fields.clear();
  for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
    end = line.find(separator);
    fields.push_back(line.substr(0, end));
    if (end == std::string_view::npos) break;
  }
}

class ImportTsv final : public TraceReader {
 public:
  // `header` is the file's own line of columns, if it has one; `header_line` is its number, or 0.
  ImportTsv(TraceInput& input, std::string_view header, std::int64_t header_line, char separator)
      : file_(input.spec.file),
        lines_(file_, std::move(input.bytes)),
        header_(header),
        header_line_(header_line),
        separator_(separator) {
    facts_.clock = TraceFacts::Clock::kOrder;
    const bool given = !input.spec.tsv_columns.empty();
    cut_at(given ? ',' : separator, given ? input.spec.tsv_columns : header_, fields_);
    read_columns(given ? file_.named_at : file_.at(header_line));
  }

  bool read_block(TraceBlock& block) override {
    block.rows.clear();
    const std::span<char> text = lines_.read_block(block.text, line_);
    for (std::string_view rest(text.data(), text.size()); !rest.empty();) {
      ++line_;
      const std::string_view line = take_line(rest);
      if (line.find_first_not_of(std::string{separator_, ' '}) != std::string_view::npos &&
          line != header_ && line_ > header_line_)
        add_line(line, block);
    }
    if (text.empty() && time_ == 0 && !first_fault_.empty())
      throw InputError(file_.at(first_bad_line_), "ImportTsv would skip every line, this one as " +
                                                      first_fault_ +
                                                      "; check tsv_columns and tsv_separator");
    return !text.empty();
  }

 private:
  struct Column {
    std::size_t place;
    TraceRow cell;
  };

  void read_columns(const Origin& origin) {
    TraceNames names(facts_);
    width_ = fields_.size();
    std::ranges::transform(fields_, fields_.begin(), trim);
    for (std::size_t place = 0; place < width_; ++place) {
      const std::string_view name = fields_[place];
      if (name.starts_with('"'))
        throw InputError(origin,
                         "ImportTsv takes quotes for part of the data; save the file without them");
      const std::string special = lower_case(name);
      if (special == kRowKey) key_place_ = place;
      if (special == kRowKey || std::ranges::count(kNoCells, special) > 0) continue;
      const std::size_t colon = std::min(name.find(':'), name.size());
      if (colon == 0)
        throw InputError(origin, "a column of ImportTsv needs a family, as in d:name");
      TraceRow cell{.family = names.family(name.substr(0, colon))};
      cell.set_qualifier(name.substr(std::min(colon + 1, name.size())));
      columns_.push_back({place, cell});
    }
    if (std::ranges::count(fields_, kRowKey, lower_case) != 1 || columns_.empty())
      throw InputError(origin,
                       "ImportTsv's columns are one HBASE_ROW_KEY and at least one "
                       "family:qualifier, as in HBASE_ROW_KEY,d:name");
  }

  std::string fault_of_line() const {
    if (fields_.size() == 1) return "it has no separator";
    if (fields_.size() > width_)
      return fmt::format("it has {} fields for {} columns", fields_.size(), width_);
    if (fields_.size() <= key_place_) return "it has no key";
    const char* fault = fault_of_key(fields_[key_place_]);
    return fault != nullptr ? fault : "";
  }

  void add_line(std::string_view line, TraceBlock& block) {
    cut_at(separator_, line, fields_);
    if (std::string fault = fault_of_line(); !fault.empty()) {
      if (!first_fault_.empty()) return;
      first_bad_line_ = line_;
      first_fault_ = std::move(fault);
      facts_.warnings.push_back(
          file_.at(line_).short_text() +
          ": bad lines were skipped, as by ImportTsv; this is the first, as " + first_fault_);
      return;
    }
    TraceRow keyed;
    keyed.set_key(fields_[key_place_]);
    bool continues = false;
    for (const Column& column : columns_) {
      if (column.place >= fields_.size()) break;
      TraceRow& row = block.rows.emplace_back(keyed);
      row.time = time_;
      row.family = column.cell.family;
      row.column = column.cell.column;
      row.qualifier_size = column.cell.qualifier_size;
      row.value_size = static_cast<std::uint32_t>(fields_[column.place].size());
      row.continues_write = std::exchange(continues, true);
    }
    time_ += kSecond;
  }

  InputFile file_;
  LineReader lines_;
  std::string header_;
  std::int64_t header_line_;
  char separator_;
  std::vector<Column> columns_;
  std::size_t key_place_ = 0;
  std::size_t width_ = 0;
  std::vector<std::string_view> fields_;
  std::int64_t line_ = 0;
  Time time_ = 0;
  std::int64_t first_bad_line_ = 0;
  std::string first_fault_;
};

}  // namespace

std::unique_ptr<TraceReader> open_import_tsv(TraceInput& input) {
  constexpr std::int64_t kMostLinesAboveHeader = 10;
  const TraceSpec& spec = input.spec;
  const char ending = line_end_of(input.head);
  std::vector<std::string_view> lines;
  cut_at(ending, input.head, lines);
  for (std::int64_t i = 0;
       spec.key_column.empty() && i < std::min(std::ssize(lines), kMostLinesAboveHeader); ++i) {
    const std::string_view line = lines[i].substr(0, lines[i].find('\r'));
    if (line.starts_with('#') || lower_case(line).find(kRowKey) == std::string::npos) continue;
    const std::size_t other = line.find_first_of("\t,;|");
    const bool has_other =
        other != std::string_view::npos && line.find(spec.tsv_separator) == std::string_view::npos;
    return std::make_unique<ImportTsv>(input, line, i + 1,
                                       has_other ? line[other] : spec.tsv_separator);
  }
  if (spec.tsv_columns.empty()) return nullptr;
  return std::make_unique<ImportTsv>(input, "", 0, spec.tsv_separator);
}

}  // namespace splitsim
