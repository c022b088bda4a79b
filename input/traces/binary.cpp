// What `convert` writes: a signature and a version, and then frames, each after its length and a
// checksum that covers its number too. An empty frame ends the file.
#include "input/traces/binary.h"

#include <fmt/format.h>

#include <cstring>
#include <memory>
#include <span>

#include "input/key_hash.h"
#include "input/limits.h"
#include "input/traces/formats.h"
#include "input/traces/frames.h"

namespace splitsim {
namespace {

// A copy that changes line endings or drops the high bit damages it.
constexpr std::string_view kSignature = "\x89splitsim trace\r\n\x1A\n";
constexpr char kVersion = 1;

struct FrameHead {
  std::uint64_t length;
  std::uint64_t checksum;
};

class BinaryTrace final : public TraceReader {
 public:
  explicit BinaryTrace(TraceInput& input)
      : file_(input.spec.file), utc_offset_(input.spec.utc_offset), bytes_(std::move(input.bytes)) {
    std::string head(kSignature.size() + 1, '\0');
    fill(head);
    if (!head.starts_with(kSignature)) fail("is damaged, as by a copy in text mode");
    if (head.back() != kVersion) {
      fail(fmt::format("has version {}, and this splitsim reads version {}; convert it again",
                       static_cast<unsigned char>(head.back()), int{kVersion}));
    }
  }

  bool is_text() const override { return false; }

  bool read_block(TraceBlock& block) override {
    if (ended_) {
      block.clear();
      return false;
    }
    FrameHead head{};
    fill({reinterpret_cast<char*>(&head), sizeof head});
    if (head.length > limits::kFrameBytes) fail_at_frame();
    block.text.resize(head.length);
    fill(block.text);
    if (hash_key({block.text.data(), block.text.size()}, ++frames_) != head.checksum)
      fail_at_frame();
    if (head.length == 0) {
      if (char more = 0; bytes_->read({&more, 1}) > 0)
        fail("has more bytes after its end; join traces with `splitsim convert`");
      ended_ = true;
      return read_block(block);
    }
    if (!decode_frame(block, facts_)) fail_at_frame();
    if (facts_.clock == TraceFacts::Clock::kLocalDates) {
      for (TraceRow& row : block.rows) row.time -= utc_offset_;
    }
    rows_ += static_cast<double>(block.rows.size());
    return true;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(file_.at(0), "this binary trace " + cause);
  }
  [[noreturn]] void fail_at_frame() const { fail("is damaged after " + counted(rows_, "row")); }

  void fill(std::span<char> buffer) {
    if (bytes_->read(buffer) < buffer.size()) fail("is truncated after " + counted(rows_, "row"));
  }

  InputFile file_;
  Time utc_offset_;
  std::unique_ptr<ByteSource> bytes_;
  std::uint64_t frames_ = 0;
  double rows_ = 0;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<TraceReader> open_binary_trace(TraceInput& input) {
  if (!input.head.starts_with(kSignature.substr(0, 4))) return nullptr;
  return std::make_unique<BinaryTrace>(input);
}

std::int64_t write_binary_trace(TraceReader& trace,
                                const std::function<void(std::string_view)>& write) {
  std::uint64_t frames = 0;
  const auto write_frame = [&](std::string_view frame) {
    const FrameHead head{frame.size(), hash_key(frame, ++frames)};
    write({reinterpret_cast<const char*>(&head), sizeof head});
    write(frame);
  };
  write(std::string(kSignature) + kVersion);
  FrameEncoder encoder;
  std::int64_t rows = 0;
  TraceBlock block;
  for (; trace.read_block(block); rows += std::ssize(block.rows))
    write_frame(encoder.encode(block, trace.facts()));
  write_frame("");
  return rows;
}

}  // namespace splitsim
