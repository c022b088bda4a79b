#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "sim/base/input_error.h"

namespace splitsim {

// A file that the user named.
struct InputFile {
  std::string path;  // "-" is standard input
  Origin named_at;
  std::string shown_as = path == "-" ? "standard input" : path;

  // If so, it can be read only once.
  bool is_pipe() const;
  Origin at(std::int64_t line) const { return {shown_as, line}; }
};

// A file's bytes, unpacked if it is gzip or zstd. Damage, truncation included, is an InputError.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Fills `buffer`, unless the file ends first.
  virtual std::size_t read(std::span<char> buffer) = 0;
};

// To open a pipe for a second time is an InputError.
std::unique_ptr<ByteSource> open_bytes(const InputFile& file);

// Up to `count` of the next bytes, which `source` will give again.
std::string peek(std::unique_ptr<ByteSource>& source, std::size_t count);

// The whole file without its byte-order mark.
std::string read_text(const InputFile& file, std::size_t most_bytes);
std::string read_text(const InputFile& file, ByteSource& source, std::size_t most_bytes);

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace splitsim
