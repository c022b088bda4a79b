#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/text/byte_source.h"

namespace splitsim {

// A string, number or flag that is a member of an object.
struct JsonField {
  int depth;           // 1 in the record itself
  int object;          // the objects of a record are numbered as they open
  std::string member;  // of the record, that is or holds it
  std::string name;
  std::string text;
};

// Reads a stream of JSON objects one at a time, however they are spread over lines.
class JsonRecords {
 public:
  // Between records there may be blanks, commas, square brackets and remarks, or any text if
  // `amid_text`.
  JsonRecords(InputFile file, std::unique_ptr<ByteSource> bytes, bool amid_text);

  // False at the end of the file.
  bool next();
  // Of the record in hand. The caller may change their text.
  std::span<JsonField> fields() { return std::span(fields_).first(field_count_); }
  Origin origin() const { return file_.at(record_line_); }
  // The beginning of what came between it and the record before.
  std::string_view text_before() const { return text_before_; }

 private:
  class Flattener;

  bool has(std::size_t bytes);
  bool skip_to_record();
  std::size_t record_length();

  InputFile file_;
  std::unique_ptr<ByteSource> bytes_;
  bool amid_text_;
  std::string buffer_;
  std::size_t at_ = 0;
  std::int64_t line_ = 1;
  std::int64_t record_line_ = 0;
  char line_end_ = '\n';
  std::string text_before_;
  std::vector<JsonField> fields_;
  std::size_t field_count_ = 0;
};

// Whether a line that begins so is a comment or a Markdown fence.
constexpr bool begins_remark(char letter) {
  return letter == '#' || letter == '/' || letter == '`';
}

}  // namespace splitsim
