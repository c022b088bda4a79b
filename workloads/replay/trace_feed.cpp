#include "workloads/replay/trace_feed.h"

#include <utility>

namespace splitsim {
namespace {

constexpr std::size_t kMostQueuedBlocks = 24;
// For the next round.
constexpr std::size_t kEnoughBlocks = 8;
// With no more than these, reading comes first. Otherwise a block is routed while it is in the
// cache.
constexpr std::size_t kFewBlocks = 4;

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
        if (!is_idle && queue_.size() >= kEnoughBlocks && unrouted_ == 0) return false;
        return (queue_.size() > kFewBlocks && route(lock)) || read(lock) || route(lock);
      })) {}

bool TraceFeed::read(Lock& lock) {
  if (reading_ || ended_ || queue_.size() >= kMostQueuedBlocks) return false;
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
