#include "workloads/replay/trace_feed.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/base/prefetch.h"

namespace splitsim {
namespace {

constexpr std::size_t kMostReadyBlocks = 16;
// With fewer waiting, the reading thread is the slower one.
constexpr std::size_t kBlocksAhead = 4;

void route(RowBlock& block, const RegionMaps& maps) {
  const std::span<const TraceRow> rows = block.live();
  block.regions.resize(rows.size());
  std::array<std::string_view, KeyRouter::kBatch> keys;
  for (std::size_t first = 0, count = 0; first < rows.size(); first += count) {
    const std::uint16_t table = rows[first].table;
    const std::size_t most = std::min(keys.size(), rows.size() - first);
    for (count = 0; count < most && rows[first + count].table == table; ++count) {
      keys[count] = rows[first + count].key();
      prefetch(rows[std::min(first + count + keys.size(), rows.size() - 1)].key_data);
    }
    maps[table]->find(std::span(keys).first(count), std::span(block.regions).subspan(first));
  }
}

}  // namespace

TraceFeed::TraceFeed(PlayedTrace trace, std::shared_ptr<const RegionMaps> maps)
    : trace_(std::move(trace)), maps_(std::move(maps)), thread_([this] {
        try {
          read_all();
        } catch (...) {
          failure_ = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        finished_ = true;
        changed_.notify_all();
      }) {}

TraceFeed::~TraceFeed() {
  {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void TraceFeed::route_by(std::shared_ptr<const RegionMaps> maps) {
  const std::scoped_lock lock(mutex_);
  maps_ = std::move(maps);
}

RoutedRows TraceFeed::next_rows() {
  std::unique_lock lock(mutex_);
  if (current_) spare_.push_back(std::move(current_));
  changed_.wait(lock, [this] { return finished_ || !ready_.empty(); });
  if (finished_ && failure_) std::rethrow_exception(failure_);
  if (ready_.empty()) return {};
  current_ = std::move(ready_.front());
  ready_.pop_front();
  if (ready_.size() == kMostReadyBlocks / 2) changed_.notify_all();
  lock.unlock();
  if (current_->regions.empty()) route(*current_, *maps_);
  return {current_->live(), current_->regions};
}

void TraceFeed::read_all() {
  for (std::unique_ptr<RowBlock> block; (block = trace_.next(std::move(block)));) {
    block->regions.clear();
    std::unique_lock lock(mutex_);
    if (ready_.size() >= kBlocksAhead) {
      const std::shared_ptr<const RegionMaps> maps = maps_;
      lock.unlock();
      route(*block, *maps);
      lock.lock();
    }
    changed_.wait(lock, [this] { return abandoned_ || ready_.size() < kMostReadyBlocks; });
    if (abandoned_) return;
    ready_.push_back(std::exchange(block, nullptr));
    if (ready_.size() == 1) changed_.notify_all();
    if (spare_.empty()) continue;
    block = std::move(spare_.back());
    spare_.pop_back();
  }
}

}  // namespace splitsim
