#include "input/traces/trace_cache.h"

#include <fcntl.h>
#include <unistd.h>

#include <stdexcept>
#include <utility>

namespace splitsim {

class TraceCache::Reader final : public TraceReader {
 public:
  explicit Reader(TraceCache& cache) : cache_(cache) {}

  bool read_block(TraceBlock& block) override {
    if (!own_) {
      const Fetched fetched = cache_.fetch(blocks_, block, facts_);
      blocks_ += fetched == Fetched::kBlock ? 1 : 0;
      if (fetched != Fetched::kNotKept) return fetched == Fetched::kBlock;
      for (own_ = open_trace(cache_.spec_); blocks_ > 0; --blocks_) own_->read_block(block);
    }
    const bool more = own_->read_block(block);
    facts_ = own_->facts();
    return more;
  }

 private:
  TraceCache& cache_;
  std::size_t blocks_ = 0;
  std::unique_ptr<TraceReader> own_;
};

TraceCache::TraceCache(TraceSpec spec, const std::string& path)
    : spec_(std::move(spec)),
      descriptor_(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)),
      keeps_more_(descriptor_ >= 0) {}

TraceCache::~TraceCache() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::unique_ptr<TraceReader> TraceCache::open() { return std::make_unique<Reader>(*this); }

void TraceCache::parse_next() try {
  if (!parser_) parser_ = open_trace(spec_);
  keeps_more_ = parser_->is_text();
  ended_ = keeps_more_ && !parser_->read_block(parsed_);
  if (keeps_more_ && !ended_) {
    const std::string_view frame = encoder_.encode(parsed_, parser_->facts());
    keeps_more_ =
        pwrite(descriptor_, frame.data(), frame.size(), offsets_.back()) == std::ssize(frame);
    if (keeps_more_) offsets_.push_back(offsets_.back() + std::ssize(frame));
  }
  if (!keeps_more_ || ended_) parser_.reset();
} catch (...) {
  failure_ = std::current_exception();
}

TraceCache::Fetched TraceCache::fetch(std::size_t number, TraceBlock& block, TraceFacts& facts) {
  std::unique_lock lock(mutex_);
  while (number + 1 == offsets_.size()) {
    block.rows.clear();
    if (failure_) std::rethrow_exception(failure_);
    if (ended_) return Fetched::kEnd;
    if (!keeps_more_) return Fetched::kNotKept;
    parse_next();
  }
  const std::int64_t offset = offsets_[number];
  const std::int64_t length = offsets_[number + 1] - offset;
  lock.unlock();
  block.text.resize(length);
  if (pread(descriptor_, block.text.data(), length, offset) != length ||
      !decode_frame(block, facts))
    throw std::runtime_error("cannot read the parsed copy of " + spec_.file.shown_as);
  return Fetched::kBlock;
}

}  // namespace splitsim
