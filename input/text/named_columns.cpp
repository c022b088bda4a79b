#include "input/text/named_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "input/limits.h"
#include "input/text/csv_reader.h"
#include "input/text/quantity.h"
#include "input/text/words.h"

namespace splitsim {
namespace {

bool names(const ColumnNames& column, std::string_view heading) {
  // These names are ASCII, so other bytes, such as those of a no-break space, do not count.
  std::string plain = plain_name(heading);
  std::erase_if(plain, [](unsigned char letter) { return letter >= 0x80; });
  return plain == plain_name(column.name) ||
         std::ranges::count(column.aliases, plain, plain_name) > 0;
}

// Numbers lose their spreadsheet's marks, with or without a unit after them. Keys stay as they are.
std::string cell_text(std::string_view cell, const ColumnNames& column, char separator) {
  if (column.name.ends_with("key")) return std::string(cell);
  cell = trim(cell);
  if (column.name == "table" || column.name == "family" || column.name == "server" ||
      column.name == "path")
    return std::string(cell);
  const std::string_view digits = cell.substr(0, cell.find_last_of("0123456789") + 1);
  const auto number = parse_local_number(digits, separator == ';' ? ',' : '.');
  return number ? fmt::format("{}{}", *number, cell.substr(digits.size())) : std::string(cell);
}

// A comment or a Markdown fence. Any other line of one field may be a footer as well as a key.
bool is_remark(CsvReader::Fields fields, const CsvReader& csv) {
  if (fields.size() > 1) return false;
  if (fields[0] == "```") return true;
  if (csv.header().size() == 1) return false;
  if (fields[0].starts_with('#')) return true;
  throw InputError(csv.origin(), "the row has only one field, " + in_quotes(fields[0]) +
                                     "; remove it, or add the separators of the other columns");
}

bool is_total(CsvReader::Fields fields) {
  const auto label = std::ranges::find_if_not(fields, &std::string_view::empty);
  return label != fields.end() && labels_a_total(*label);
}

}  // namespace

std::vector<Node> read_named_columns(const InputFile& file,
                                     const std::vector<ColumnNames>& columns) {
  const auto has_first = [&](CsvReader::Fields header) {
    return std::ranges::any_of(
        header, [&](std::string_view heading) { return names(columns[0], heading); });
  };
  CsvReader csv(file, has_first, "a line that names the column " + in_quotes(columns[0].name));
  std::vector<std::pair<std::size_t, const ColumnNames*>> found;
  for (const ColumnNames& column : columns) {
    const auto heading = std::ranges::find_if(
        csv.header(), [&](const std::string& each) { return names(column, each); });
    if (heading != csv.header().end()) found.emplace_back(heading - csv.header().begin(), &column);
  }

  std::vector<Node> rows;
  std::vector<char> storage;
  std::optional<Origin> total_row;
  const auto add_row = [&](CsvReader::Fields fields) {
    if (std::ranges::equal(fields, csv.header()) || is_remark(fields, csv)) return;
    total_row = is_total(fields) ? std::optional(csv.origin()) : std::nullopt;
    if (rows.size() >= 5 * limits::kRegions)
      throw InputError(csv.origin(), fmt::format("this kind of file may have at most {} rows",
                                                 5 * limits::kRegions));
    const bool surplus =
        fields.size() > csv.header().size() &&
        !std::ranges::all_of(fields.subspan(csv.header().size()), &std::string_view::empty);
    if (surplus)
      throw InputError(
          csv.origin(),
          "the row has more fields than the header; a key that holds the separator needs quotes");
    Node& row = rows.emplace_back(Node{.origin = csv.origin()});
    for (const auto& [index, column] : found) {
      const std::string text =
          index < fields.size() ? cell_text(fields[index], *column, csv.separator()) : "";
      if (!text.empty() || column == columns.data())
        row.children.push_back(
            {.kind = Node::Kind::kText, .name = column->name, .text = text, .origin = row.origin});
    }
  };
  while (csv.read_block(storage, add_row)) {
  }
  if (total_row) {
    throw InputError(*total_row,
                     "the last row looks like a total; remove it or, if the word is a key, write "
                     "its first letter as \\xHH");
  }
  return rows;
}

}  // namespace splitsim
