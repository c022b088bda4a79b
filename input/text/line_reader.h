#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/text/byte_source.h"

namespace splitsim {

// Reads a text file of any length in blocks of whole lines, without its byte-order mark.
class LineReader {
 public:
  static constexpr std::size_t kSlackBytes = 64;

  explicit LineReader(const InputFile& file) : file_(file), source_(open_bytes(file)) {}
  LineReader(InputFile file, std::unique_ptr<ByteSource> source)
      : file_(std::move(file)), source_(std::move(source)) {}

  // The next lines, in `storage`; the last ends in '\n' too. Empty at the end of the file.
  // `lines_read` is for messages. Another kSlackBytes may be read after them.
  std::span<char> read_block(std::vector<char>& storage, std::int64_t lines_read);
  // Makes the next block begin with this end of the last one.
  void put_back(std::string_view lines) { carried_.insert(0, lines); }
  bool exhausted() const { return exhausted_; }

 private:
  InputFile file_;
  std::unique_ptr<ByteSource> source_;
  std::string carried_;
  bool first_block_ = true;
  bool ends_lines_with_return_ = false;
  bool exhausted_ = false;
};

// Takes the first line from text that ends in '\n', and gives it without its ending.
inline std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() + 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace splitsim
