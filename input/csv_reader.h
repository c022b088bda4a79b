#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/line_reader.h"

namespace splitsim {

// Reads a table of text as people save them: parted by commas, tabs, semicolons or bars, with
// quoted fields, any line ending, blank rows, and a title above the header.
class CsvReader {
 public:
  using Fields = std::span<const std::string_view>;

  // The header is the first line that `is_header` accepts under some separator. If there is none,
  // throws an InputError that ends in `wanted`.
  CsvReader(const InputFile& file, const std::function<bool(Fields)>& is_header,
            std::string_view wanted)
      : CsvReader(file, open_bytes(file), is_header, wanted) {}
  CsvReader(const InputFile& file, std::unique_ptr<ByteSource> source,
            const std::function<bool(Fields)>& is_header, std::string_view wanted);

  const std::vector<std::string>& header() const { return header_; }
  char separator() const { return separator_; }
  // Where the record last visited begins.
  Origin origin() const { return file_.at(record_line_); }

  // Calls `visit` with the fields of each record of the next block. They point into `storage`.
  // False at the end of the file.
  template <class Visit>
  bool read_block(std::vector<char>& storage, Visit visit) {
    const std::span<char> block = lines_.read_block(storage, line_);
    char* const end = block.data() + block.size();
    const bool plain =
        !padded_ && (block.empty() || std::memchr(block.data(), '"', block.size()) == nullptr);
    for (char* next = block.data(); next != end;) {
      record_line_ = line_ + 1;
      next = plain ? split_plain(next, end) : split(next, end);
      if (!fields_.empty() && !is_blank()) visit(Fields(fields_));
    }
    return !block.empty();
  }

 private:
  char* split_plain(char* begin, char* end) {
    auto* line_end =
        static_cast<char*>(std::memchr(begin, '\n', static_cast<std::size_t>(end - begin)));
    const char* const last = line_end > begin && line_end[-1] == '\r' ? line_end - 1 : line_end;
    fields_.clear();
    for (const char* field = begin;;) {
      const auto* stop = static_cast<const char*>(
          std::memchr(field, separator_, static_cast<std::size_t>(last - field)));
      fields_.emplace_back(field, stop != nullptr ? stop : last);
      if (stop == nullptr) break;
      field = stop + 1;
    }
    ++line_;
    return line_end + 1;
  }

  bool is_blank() const {
    for (const std::string_view field : fields_) {
      if (!field.empty() &&
          (field[0] > ' ' || field.find_first_not_of(" \t\x1A") != std::string_view::npos))
        return false;
    }
    return true;
  }

  char* split(char* begin, char* end);
  bool try_header(std::string_view line, const std::function<bool(Fields)>& is_header);

  InputFile file_;
  LineReader lines_;
  std::vector<std::string> header_;
  char separator_ = ',';
  bool padded_ = false;  // the header has a space after each separator, and so will the rows
  std::int64_t line_ = 0;
  std::int64_t record_line_ = 0;
  std::vector<std::string_view> fields_;
};

}  // namespace splitsim
