#include <fmt/format.h>

#include "analysis/output/event_rows.h"
#include "analysis/output/study.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// A spreadsheet would run a cell that begins like a formula. In a key, \xHH spells the same byte.
void append_text(std::string& csv, std::string_view text, bool is_key) {
  std::string cell = is_key ? std::string(text) : for_terminal(text);
  if (!cell.empty() && std::string_view("=+-@ ").find(cell[0]) != std::string_view::npos) {
    cell.replace(0, 1, is_key ? fmt::format("\\x{:02X}", cell[0]) : std::string{'\'', cell[0]});
  }
  if (cell.find_first_of(",;\"\n") == std::string::npos) {
    csv += cell;
    return;
  }
  csv += '"';
  for (const char character : cell) csv.append(character == '"' ? 2 : 1, character);
  csv += '"';
}

}  // namespace

std::string to_events_csv(const Study& study) {
  std::string csv;
  for (const EventColumn& column : event_columns()) csv += std::string(column.name) + ",";
  csv += "seed\n";
  for (const RunResult& run : study.runs) {
    for (const EventRow& row : event_rows(run)) {
      for (const EventColumn& column : event_columns()) {
        const auto cell = column.of(row);
        if (const auto* text = std::get_if<std::string_view>(&cell))
          append_text(csv, *text, column.type == EventColumn::Type::kKey);
        if (const auto* seconds = std::get_if<double>(&cell))
          fmt::format_to(std::back_inserter(csv), "{:.3f}", *seconds);
        if (const auto* whole = std::get_if<std::int64_t>(&cell); whole != nullptr && *whole >= 0)
          csv += std::to_string(*whole);
        csv += ',';
      }
      csv += std::to_string(run.seed) + "\n";
    }
  }
  return csv;
}

}  // namespace splitsim
