#include "workloads/replay/trace_feed.h"

#include <algorithm>
#include <utility>

namespace splitsim {
namespace {

// With few rows queued, reading comes first; otherwise a block is routed while it is in the cache.
// With enough for the next round, the lanes come first.
constexpr std::size_t kFewRows = 12'000;
constexpr std::size_t kEnoughRows = 25'000;
constexpr std::size_t kMostQueuedRows = 75'000;

// A block of very few rows has its text all the same.
std::size_t rows_counted(const RoutedBlock& block) {
  constexpr std::size_t kLeast = 2'000;
  return std::max(kLeast, block.source->live().size());
}

template <class Work>
std::exception_ptr unlocked(std::unique_lock<std::mutex>& lock, Work work) {
  std::exception_ptr failure;
  lock.unlock();
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  return failure;
}

}  // namespace

TraceFeed::TraceFeed(PlayedTrace trace, std::shared_ptr<RegionMap> map, Workers& workers)
    : trace_(std::move(trace)),
      workers_(workers),
      map_(std::move(map)),
      errand_(workers.add_errand([this](bool is_idle) {
        Lock lock(mutex_);
        if (!is_idle && queued_rows_ >= kEnoughRows && unrouted_ == 0) return false;
        return (queued_rows_ > kFewRows && route(lock)) || read(lock) || route(lock);
      })) {}

bool TraceFeed::read(Lock& lock) {
  if (reading_ || ended_ || queued_rows_ >= kMostQueuedRows) return false;
  reading_ = true;
  std::unique_ptr<RoutedBlock> block;
  if (!spare_.empty()) {
    block = std::move(spare_.back());
    spare_.pop_back();
  }
  const std::exception_ptr failure = unlocked(lock, [&] {
    if (!block) block = std::make_unique<RoutedBlock>();
    block->source = trace_.next(std::move(block->source));
    block->first_number = rows_read_;
    if (block->source) rows_read_ += block->source->live().size();
  });
  reading_ = false;
  ended_ = failure || !block->source;
  queued_rows_ += ended_ ? 0 : rows_counted(*block);
  queue_.push_back({ended_ ? nullptr : std::move(block), failure});
  ++unrouted_;
  progressed_.raise();
  workers_.wake();
  return true;
}

bool TraceFeed::route(Lock& lock) {
  if (unrouted_ == 0) return false;
  Queued& queued = queue_[queue_.size() - unrouted_--];
  if (queued.block)
    queued.failure = unlocked(lock, [&queued, map = map_] { map->route(*queued.block); });
  queued.is_routed = true;
  progressed_.raise();
  return true;
}

std::unique_ptr<RoutedBlock> TraceFeed::take() {
  Lock lock(mutex_);
  while (queue_.empty() || !queue_.front().is_routed) {
    const unsigned seen = progressed_.count();
    if (!route(lock) && !read(lock)) unlocked(lock, [&] { progressed_.await_change(seen); });
  }
  if (queue_.front().failure) std::rethrow_exception(queue_.front().failure);
  if (!queue_.front().block) return nullptr;
  std::unique_ptr<RoutedBlock> block = std::move(queue_.front().block);
  queue_.pop_front();
  queued_rows_ -= rows_counted(*block);
  lock.unlock();
  workers_.wake();
  return block;
}

void TraceFeed::give_back(std::unique_ptr<RoutedBlock> block) {
  const Lock lock(mutex_);
  spare_.push_back(std::move(block));
}

void TraceFeed::route_by(std::shared_ptr<RegionMap> map) {
  const Lock lock(mutex_);
  map_ = std::move(map);
}

}  // namespace splitsim
