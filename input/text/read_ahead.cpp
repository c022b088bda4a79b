#include "input/text/read_ahead.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr std::size_t kBytesWithoutThread = kMegabyte;
constexpr std::size_t kChunkBytes = 128 * kKilobyte;
constexpr std::size_t kChunks = 32;

class ReadAhead final : public ByteSource {
 public:
  explicit ReadAhead(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;

  ~ReadAhead() override {
    if (!thread_.joinable()) return;
    {
      const std::scoped_lock lock(mutex_);
      ended_ = true;
    }
    changed_.notify_all();
    thread_.join();
  }

  std::size_t read(std::span<char> buffer) override {
    if (read_directly_ < kBytesWithoutThread) {
      const std::size_t count = source_->read(buffer);
      read_directly_ += count;
      return count;
    }
    if (!thread_.joinable()) thread_ = std::thread([this] { fill_chunks(); });
    std::size_t filled = 0;
    while (filled < buffer.size() && (!unread_.empty() || take_chunk())) {
      const std::size_t count = std::min(unread_.size(), buffer.size() - filled);
      std::copy_n(unread_.data(), count, buffer.data() + filled);
      unread_ = unread_.subspan(count);
      filled += count;
    }
    return filled;
  }

 private:
  bool take_chunk() {
    std::unique_lock lock(mutex_);
    if (filled_ - taken_ == kChunks / 2) changed_.notify_all();
    changed_.wait(lock, [this] { return ended_ || taken_ < filled_; });
    if (taken_ == filled_ && failure_) std::rethrow_exception(failure_);
    if (taken_ == filled_) return false;
    unread_ = chunks_[taken_++ % kChunks];
    return true;
  }

  void fill_chunks() {
    for (std::unique_lock lock(mutex_); !ended_;) {
      std::vector<char>& chunk = chunks_[filled_ % kChunks];
      lock.unlock();
      std::exception_ptr failure;
      try {
        chunk.resize(kChunkBytes);
        chunk.resize(source_->read(chunk));
      } catch (...) {
        failure = std::current_exception();
      }
      lock.lock();
      failure_ = failure;
      filled_ += failure ? 0 : 1;
      ended_ |= failure || chunk.size() < kChunkBytes;
      if (ended_ || filled_ - taken_ == kChunks / 4) changed_.notify_all();
      // The chunk that was taken last is still being read.
      changed_.wait(lock, [this] { return ended_ || filled_ - taken_ < kChunks - 1; });
    }
  }

  std::unique_ptr<ByteSource> source_;
  std::size_t read_directly_ = 0;
  std::span<const char> unread_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::vector<char>> chunks_{kChunks};
  std::size_t filled_ = 0;
  std::size_t taken_ = 0;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<ByteSource> read_ahead(std::unique_ptr<ByteSource> source) {
  return std::make_unique<ReadAhead>(std::move(source));
}

}  // namespace splitsim
