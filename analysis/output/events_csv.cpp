#include <fmt/format.h>

#include "analysis/decisions/comparison.h"
#include "analysis/output/event_rows.h"
#include "analysis/output/formats.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

void append_text(std::string& csv, std::string_view text, bool is_key) {
  const std::string cell = is_key ? key_for_spreadsheet(std::string(text))
                                  : (looks_like_formula(text) ? "'" : "") + for_terminal(text);
  if (cell.find_first_of(",;\"\n") == std::string::npos) {
    csv += cell;
    return;
  }
  csv += '"';
  for (const char character : cell) csv.append(character == '"' ? 2 : 1, character);
  csv += '"';
}

std::string header() {
  std::string line;
  for (const EventColumn& column : event_columns()) line += std::string(column.name) + ",";
  return line + "seed";
}

void append_run(std::string& csv, const RunResult& run, const std::string& last_cells) {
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
    csv += std::to_string(run.seed) + last_cells + "\n";
  }
}

}  // namespace

std::string to_events_csv(const Study& study) {
  std::string csv = header() + "\n";
  for (const RunResult& run : study.runs) append_run(csv, run, "");
  return csv;
}

std::string to_events_csv(const Comparison& comparison) {
  std::string csv = header() + ",variant\n";
  for (const Variant& variant : comparison.variants) {
    std::string name = ",";
    append_text(name, variant.name, false);
    append_run(csv, variant.first_run.runs[0], name);
  }
  return csv;
}

}  // namespace splitsim
