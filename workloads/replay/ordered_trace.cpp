#include "workloads/replay/ordered_trace.h"

#include <algorithm>
#include <span>
#include <utility>

#include "sim/settings/server_settings.h"

namespace splitsim {
namespace {

// About 350 MB. A denser trace is put in order only this far ahead; a later row is sent when it
// comes.
constexpr std::size_t kMostHeldBlocks = 1000;
constexpr std::size_t kMostReadyBlocks = 16;

}  // namespace

OrderedTrace::OrderedTrace(const TraceSpec& spec, Time start, Time stop,
                           std::shared_ptr<const RegionMap> map)
    : reader_(spec),
      start_(start),
      stop_(stop),
      origin_(spec.start_time),
      map_(std::move(map)),
      thread_([this] {
        try {
          read_all();
        } catch (...) {
          failure_ = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        finished_ = true;
        changed_.notify_all();
      }) {}

OrderedTrace::~OrderedTrace() {
  {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void OrderedTrace::route_by(std::shared_ptr<const RegionMap> map) {
  const std::scoped_lock lock(mutex_);
  map_ = std::move(map);
}

RoutedRows OrderedTrace::next_rows() {
  std::unique_lock lock(mutex_);
  if (current_) spare_.push_back(std::move(current_));
  changed_.wait(lock, [this] { return finished_ || !ready_.empty(); });
  if (finished_ && failure_) std::rethrow_exception(failure_);
  if (ready_.empty()) return {};
  current_ = std::move(ready_.front());
  ready_.pop_front();
  if (ready_.size() == kMostReadyBlocks / 2) changed_.notify_all();
  return {std::span(current_->rows).subspan(current_->first_row), current_->regions};
}

std::unique_ptr<OrderedTrace::Block> OrderedTrace::spare_block() {
  const std::scoped_lock lock(mutex_);
  if (abandoned_) return nullptr;
  if (spare_.empty()) return std::make_unique<Block>();
  auto block = std::move(spare_.back());
  spare_.pop_back();
  block->first_row = 0;
  block->moved_in_keys.clear();
  return block;
}

void OrderedTrace::read_all() {
  Time latest = -kNever;
  for (auto block = spare_block(); block && !went_past_stop_ && reader_.read_block(*block);) {
    std::vector<TraceRow>& rows = block->rows;
    if (rows.empty()) continue;
    had_rows_ = true;
    if (!std::ranges::is_sorted(rows, {}, &TraceRow::time))
      std::ranges::stable_sort(rows, {}, &TraceRow::time);
    if (rows.front().time < latest) disorder_until_ = latest;
    latest = std::max(latest, rows.back().time);
    held_.push_back(std::exchange(block, spare_block()));
    while (held_.size() > kMostHeldBlocks ||
           held_.front()->rows.back().time < latest - kLongestDisorder)
      release_first();
  }
  while (!held_.empty()) release_first();
}

void OrderedTrace::pull_in_earlier_rows(Block& block) {
  const Time end = block.rows.back().time;
  for (const auto& later : held_) {
    for (; later->first_row < later->rows.size() && later->rows[later->first_row].time < end;
         ++later->first_row) {
      TraceRow& row = block.rows.emplace_back(later->rows[later->first_row]);
      row.key_data = block.moved_in_keys.emplace_back(row.key()).data();
    }
  }
  std::ranges::stable_sort(std::span(block.rows).subspan(block.first_row), {}, &TraceRow::time);
}

void OrderedTrace::release_first() {
  std::unique_ptr<Block> block = std::move(held_.front());
  held_.pop_front();
  std::vector<TraceRow>& rows = block->rows;
  if (block->first_row == rows.size()) return;
  if (rows.back().time <= disorder_until_) pull_in_earlier_rows(*block);

  if (!reader_.has_dates()) origin_ = 0;
  if (!origin_) origin_ = rows[block->first_row].time;
  const Time shift = start_ - *origin_;
  const auto past_stop =
      std::ranges::lower_bound(rows.begin() + static_cast<std::ptrdiff_t>(block->first_row),
                               rows.end(), stop_ - shift, {}, &TraceRow::time);
  went_past_stop_ |= past_stop != rows.end();
  rows.erase(past_stop, rows.end());
  for (TraceRow& row : std::span(rows).subspan(block->first_row)) {
    if (row.time + shift >= last_batch_)
      last_batch_ = Chore{0, kBatchPeriod}.next_after(row.time + shift);
    row.time = last_batch_;
  }
  if (block->first_row < rows.size()) hand_over(std::move(block));
}

void OrderedTrace::hand_over(std::unique_ptr<Block> block) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const RegionMap> map = map_;
  lock.unlock();
  const auto rows = std::span(block->rows).subspan(block->first_row);
  block->regions.resize(rows.size());
  std::ranges::transform(rows, block->regions.begin(),
                         [&map](const TraceRow& row) { return map->find(row.key()); });

  lock.lock();
  changed_.wait(lock, [this] { return abandoned_ || ready_.size() < kMostReadyBlocks; });
  ready_.push_back(std::move(block));
  if (ready_.size() == 1) changed_.notify_all();
}

}  // namespace splitsim
