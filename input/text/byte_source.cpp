#include "input/text/byte_source.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include "input/limits.h"
#include "input/text/read_ahead.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// A second reader would find a pipe empty, or wait for ever.
void refuse_a_drained_pipe(const InputFile& file) {
  struct stat status {};
  if (file.path == "-" ? fstat(STDIN_FILENO, &status) != 0
                       : stat(file.path.c_str(), &status) != 0 || !S_ISFIFO(status.st_mode))
    return;
  static std::mutex mutex;
  static std::set<std::pair<dev_t, ino_t>> opened;
  const std::scoped_lock lock(mutex);
  if (!opened.emplace(status.st_dev, status.st_ino).second) {
    throw InputError(file.named_at, file.shown_as +
                                        " is needed twice, and a pipe can be read only once; save "
                                        "it as a file");
  }
}

class PlainFile final : public ByteSource {
 public:
  explicit PlainFile(const InputFile& file)
      : file_(file),
        stream_(file.path == "-" ? stdin : std::fopen(file.path.c_str(), "rb"), close) {
    if (!stream_) fail();
  }

  std::size_t read(std::span<char> buffer) override {
    if (buffer.empty()) return 0;
    const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stream_.get());
    if (std::ferror(stream_.get()) != 0) fail();
    return count;
  }

 private:
  static int close(std::FILE* stream) { return stream == stdin ? 0 : std::fclose(stream); }

  [[noreturn]] void fail() const {
    throw InputError(file_.named_at, fmt::format("cannot read {}: {}", file_.shown_as,
                                                 std::generic_category().message(errno)));
  }

  InputFile file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
};

class Peeked final : public ByteSource {
 public:
  Peeked(std::string head, std::unique_ptr<ByteSource> rest)
      : head_(std::move(head)), rest_(std::move(rest)) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t copied = head_.copy(buffer.data(), buffer.size(), given_);
    given_ += copied;
    return copied + rest_->read(buffer.subspan(copied));
  }

 private:
  std::string head_;
  std::size_t given_ = 0;
  std::unique_ptr<ByteSource> rest_;
};

// Feeds a decompressor, and checks that the file ends where a frame does.
class Unpacker : public ByteSource {
 public:
  Unpacker(std::unique_ptr<ByteSource> file, Origin origin, const char* format)
      : file_(std::move(file)), origin_(std::move(origin)), format_(format) {}

  std::size_t read(std::span<char> buffer) final {
    std::span<char> room = buffer;
    while (!room.empty()) {
      if (packed_.empty()) packed_ = {storage_.data(), file_->read(storage_)};
      if (packed_.empty() && at_frame_end_) break;
      const bool starved = packed_.empty();
      const std::size_t room_before = room.size();
      packed_bytes_ += packed_.size();
      at_frame_end_ = unpack(packed_, room);
      packed_bytes_ -= packed_.size();
      if (starved && !at_frame_end_ && room.size() == room_before) fail("it is truncated");
    }
    unpacked_bytes_ += buffer.size() - room.size();
    if (unpacked_bytes_ > limits::kFreelyUnpackedBytes + limits::kPackingRatio * packed_bytes_) {
      fail(fmt::format("it grows to over {} times its size; if that is right, unpack it yourself",
                       limits::kPackingRatio));
    }
    return buffer.size() - room.size();
  }

 protected:
  // Advances both spans. True at the end of a frame.
  virtual bool unpack(std::span<char>& packed, std::span<char>& room) = 0;

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(origin_, fmt::format("cannot unpack this {} file: {}", format_, cause));
  }

 private:
  std::unique_ptr<ByteSource> file_;
  Origin origin_;
  const char* format_;
  std::vector<char> storage_ = std::vector<char>(256 * kKilobyte);
  std::span<char> packed_;
  bool at_frame_end_ = false;
  std::size_t packed_bytes_ = 0;
  std::size_t unpacked_bytes_ = 0;
};

class GzipFile final : public Unpacker {
 public:
  GzipFile(std::unique_ptr<ByteSource> file, const Origin& origin)
      : Unpacker(std::move(file), origin, "gzip") {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  }
  ~GzipFile() override { inflateEnd(&stream_); }
  GzipFile(const GzipFile&) = delete;
  GzipFile& operator=(const GzipFile&) = delete;

 private:
  bool unpack(std::span<char>& packed, std::span<char>& room) override {
    stream_.next_in = reinterpret_cast<Bytef*>(packed.data());
    stream_.avail_in = static_cast<uInt>(packed.size());
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      fail(stream_.msg != nullptr ? stream_.msg : "it is damaged");
    packed = packed.last(stream_.avail_in);
    room = room.last(stream_.avail_out);
    if (status == Z_STREAM_END) inflateReset(&stream_);
    return status == Z_STREAM_END;
  }

  z_stream stream_{};
};

class ZstdFile final : public Unpacker {
 public:
  ZstdFile(std::unique_ptr<ByteSource> file, const Origin& origin)
      : Unpacker(std::move(file), origin, "zstd") {
    if (!stream_) throw std::bad_alloc();
  }

 private:
  bool unpack(std::span<char>& packed, std::span<char>& room) override {
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    ZSTD_outBuffer out{room.data(), room.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_.get(), &out, &in);
    if (ZSTD_isError(status) != 0) fail(ZSTD_getErrorName(status));
    packed = packed.subspan(in.pos);
    room = room.subspan(out.pos);
    return status == 0;
  }

  std::unique_ptr<ZSTD_DStream, decltype(&ZSTD_freeDStream)> stream_{ZSTD_createDStream(),
                                                                     ZSTD_freeDStream};
};

}  // namespace

bool InputFile::is_pipe() const {
  std::error_code ignored;
  return path == "-" || std::filesystem::is_other(path, ignored);
}

std::unique_ptr<ByteSource> open_bytes(const InputFile& file) {
  refuse_a_drained_pipe(file);
  std::unique_ptr<ByteSource> plain = std::make_unique<PlainFile>(file);
  const std::string head = peek(plain, 4);
  if (head.starts_with("\x1F\x8B"))
    return read_ahead(std::make_unique<GzipFile>(std::move(plain), file.at(0)));
  const bool skippable_frame = head.ends_with("\x2A\x4D\x18");  // as pzstd writes first
  if (head == "\x28\xB5\x2F\xFD" || skippable_frame)
    return read_ahead(std::make_unique<ZstdFile>(std::move(plain), file.at(0)));
  return plain;
}

std::string peek(std::unique_ptr<ByteSource>& source, std::size_t count) {
  std::string head(count, '\0');
  head.resize(source->read(head));
  source = std::make_unique<Peeked>(head, std::move(source));
  return head;
}

std::string read_text(const InputFile& file, std::size_t most_bytes) {
  return read_text(file, *open_bytes(file), most_bytes);
}

std::string read_text(const InputFile& file, ByteSource& source, std::size_t most_bytes) {
  std::string text;
  for (std::size_t filled = 0; filled == text.size();) {
    if (filled > most_bytes) {
      throw InputError(file.at(0), "this kind of file may hold at most " +
                                       print_bytes(static_cast<double>(most_bytes)));
    }
    text.resize(filled + std::clamp<std::size_t>(filled, 16 * kKilobyte, 16 * kMegabyte));
    filled += source.read(std::span(text).subspan(filled));
    if (filled < text.size()) {
      text.resize(filled);
      break;
    }
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

}  // namespace splitsim
