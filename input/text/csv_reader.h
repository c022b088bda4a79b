#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/text/byte_marks.h"
#include "input/text/line_reader.h"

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
      std::size_t count = 0;
      if (plain) {
        next = split_plain(next, count);
      } else {
        next = split(next, end);
        count = fields_.size();
      }
      if (const Fields fields(fields_.data(), count); !is_blank(fields)) visit(fields);
    }
    return !block.empty();
  }

 private:
  // Fills the first `count` of `fields_`.
  char* split_plain(char* begin, std::size_t& count) {
    static_assert(kMarkedBytes <= LineReader::kSlackBytes);
    const char* field = begin;
    for (char* window = begin;; window += kMarkedBytes) {
      if (fields_.size() <= count + kMarkedBytes) [[unlikely]]
        fields_.resize(2 * (count + kMarkedBytes));
      std::string_view* const fields = fields_.data();
      const std::uint64_t ends = marks_of(window, '\n');
      for (std::uint64_t stops = marks_of(window, separator_) & (ends ^ (ends - 1)); stops != 0;
           stops &= stops - 1) {
        const char* const stop = window + std::countr_zero(stops);
        fields[count++] = {field, stop};
        field = stop + 1;
      }
      if (ends == 0) continue;
      char* const line_end = window + std::countr_zero(ends);
      fields[count++] = {field, line_end > field && line_end[-1] == '\r' ? line_end - 1 : line_end};
      ++line_;
      return line_end + 1;
    }
  }

  static bool is_blank(Fields fields) {
    for (const std::string_view field : fields) {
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
