// A table of when other exports were taken, with a column of files and one of times.
#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include "input/exports/format.h"
#include "input/text/quantity.h"
#include "input/text/words.h"

namespace splitsim {
namespace {

std::vector<std::string> cells_of(std::string_view line, char separator) {
  std::vector<std::string> cells = cut_outside_quotes(line, separator);
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

bool names_files(const std::string& heading) {
  return heading == "file" || heading == "filename" || heading == "file name" ||
         heading == "export";
}

bool names_times(const std::string& heading) {
  return heading.starts_with("epoch") || heading.starts_with("time") || heading == "date" ||
         heading == "taken";
}

class Times final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    constexpr std::int64_t kLastHeaderLine = 20;
    if (file().line > kLastHeaderLine || line.size() > kKilobyte) return false;
    for (const char separator : {'\t', ';', ',', '|'}) {
      const auto headings = cells_of(lower_case(line), separator);
      const auto files = std::ranges::find_if(headings, names_files);
      const auto times = std::ranges::find_if(headings, names_times);
      if (files == headings.end() || times == headings.end()) continue;
      separator_ = separator;
      file_column_ = static_cast<std::size_t>(files - headings.begin());
      time_column_ = static_cast<std::size_t>(times - headings.begin());
      return true;
    }
    return false;
  }

  void resume(std::string_view line) override {
    const auto cells = cells_of(line, separator_);
    if (cells.size() <= std::max(file_column_, time_column_) ||
        cells[file_column_].find_first_not_of("-:") == std::string::npos)
      return;
    const std::string& cell = cells[time_column_];
    if (holds(lower_case(cell), "e+"))
      throw InputError(file().origin(), "a spreadsheet has rounded this time; give all its digits");
    const auto number = parse_local_number(cell, separator_ == ';' ? ',' : '.');
    const auto stamp = parse_stamp(number ? std::to_string(*number) : cell);
    if (!stamp) {
      throw InputError(file().origin(),
                       "expected a time such as 2027-03-01T14:00:00+01:00, or one since 1970");
    }
    const auto folder = std::filesystem::path(file().file.path).parent_path();
    file().exports.times[(folder / cells[file_column_]).string()] = *stamp;
  }

 private:
  char separator_ = '\t';
  std::size_t file_column_ = 0;
  std::size_t time_column_ = 0;
};

}  // namespace

std::unique_ptr<Format> times_format(ExportFile& file) { return std::make_unique<Times>(file); }

}  // namespace splitsim
