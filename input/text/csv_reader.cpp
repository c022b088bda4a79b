#include "input/text/csv_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "input/text/words.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr int kMostLinesAboveHeader = 200;

// The quote that closes the field which opens at `open`, or `end`.
char* closing_quote(char* open, char* end) {
  for (char* quote = std::find(open + 1, end, '"'); quote != end;
       quote = std::find(quote + 2, end, '"')) {
    if (quote[1] != '"') return quote;
  }
  return end;
}

// The unquoted field that a separator or a newline at `stop` ends.
std::string_view without_return(const char* begin, const char* stop) {
  return {begin, *stop == '\n' && stop > begin && stop[-1] == '\r' ? stop - 1 : stop};
}

// Halves the doubled quotes of a field, in place.
std::string_view unquote(std::string_view field) {
  auto* const begin = const_cast<char*>(field.data());
  char* out = begin;
  for (std::size_t i = 1; i + 1 < field.size(); ++i) {
    if (field[i] == '"') ++i;
    *out++ = field[i];
  }
  return {begin, out};
}

}  // namespace

CsvReader::CsvReader(const InputFile& file, std::unique_ptr<ByteSource> source,
                     const std::function<bool(Fields)>& is_header, std::string_view wanted)
    : file_(file), lines_(file, std::move(source)) {
  std::vector<char> storage;
  const std::span<char> block = lines_.read_block(storage, 0);
  std::string_view rest(block.data(), block.size());
  std::string first_text;
  std::int64_t first_line = 0;
  for (std::int64_t number = 1; !rest.empty() && number <= kMostLinesAboveHeader; ++number) {
    const std::string_view line = take_line(rest);
    if (try_header(line, is_header)) {
      line_ = record_line_ = number;
      lines_.put_back(rest);
      return;
    }
    if (first_line == 0 && !trim(line).empty()) {
      first_line = number;
      first_text = line;
    }
  }
  if (first_line == 0)
    throw InputError(file.at(1), fmt::format("the file is empty; expected {}", wanted));
  throw InputError(file.at(first_line), fmt::format("found no header, only {}; expected {}",
                                                    in_quotes(first_text), wanted));
}

bool CsvReader::try_header(std::string_view line, const std::function<bool(Fields)>& is_header) {
  for (const char separator : {',', '\t', ';', '|', ' '}) {
    std::vector<std::string> names = cut_outside_quotes(line, separator);
    if (separator == ' ')
      names.erase(std::remove(names.begin(), names.end() - 1, ""), names.end() - 1);
    const std::vector<std::string_view> fields(names.begin(), names.end());
    if (!is_header(fields) || (separator == ' ' && names.size() > 4)) continue;
    separator_ = separator;
    padded_ = separator == ' ' || (names.size() > 1 && std::all_of(names.begin() + 1, names.end(),
                                                                   [](const std::string& name) {
                                                                     return name.starts_with(' ');
                                                                   }));
    header_ = std::move(names);
    return true;
  }
  return false;
}

// Leaves no fields if a quoted one runs past the block: the record then begins the next.
char* CsvReader::split(char* begin, char* end) {
  const auto ends_field = [this](char letter) { return letter == separator_ || letter == '\n'; };
  fields_.clear();
  char* next = begin;
  do {
    if (!fields_.empty()) ++next;
    while (padded_ && *next == ' ') ++next;
    char* const field = next;
    if (*field == '"') {
      next = closing_quote(field, end);
      if (next == end) {
        if (lines_.exhausted())
          throw InputError(origin(), "a quote opens a field here and never closes");
        lines_.put_back({begin, end});
        fields_.clear();
        return end;
      }
      fields_.emplace_back(field, ++next);
      if (next[0] == '\r' && next[1] == '\n') ++next;
      if (!ends_field(*next)) {
        throw InputError(origin(),
                         "text follows a field's closing quote; put a field that begins with a "
                         "quote in quotes, and double its own");
      }
    } else {
      next = std::find_if(next, end, ends_field);
      fields_.push_back(without_return(field, next));
    }
  } while (*next != '\n');
  line_ += std::count(begin, next + 1, '\n');
  for (std::string_view& field : fields_) {
    if (field.starts_with('"')) field = unquote(field);
  }
  return next + 1;
}

}  // namespace splitsim
