#include "workloads/replay/sorted_trace.h"

#include <algorithm>
#include <utility>

namespace splitsim {
namespace {

// About 350 MB. A denser trace is put in order only this far ahead; a later row is sent when it
// comes.
constexpr std::size_t kMostHeldBlocks = 1000;

}  // namespace

SortedTrace::SortedTrace(const TraceSpec& spec)
    : file_(spec.file.at(0)), reader_(open_trace(spec)), origin_(spec.start_time) {}

bool SortedTrace::first_is_complete() const {
  return !held_.empty() && (held_.size() > kMostHeldBlocks ||
                            held_.front()->rows.back().time < latest_ - kLongestDisorder);
}

void SortedTrace::read_block() {
  if (spare_.empty()) spare_.push_back(std::make_unique<RowBlock>());
  RowBlock& block = *spare_.back();
  block.first_row = 0;
  block.moved_in_keys.clear();
  ended_ = !reader_->read_block(block);
  std::vector<TraceRow>& rows = block.rows;
  if (ended_ || rows.empty()) return;
  if (!std::ranges::is_sorted(rows, {}, &TraceRow::time))
    std::ranges::stable_sort(rows, {}, &TraceRow::time);
  if (rows.front().time < latest_) disorder_until_ = latest_;
  latest_ = std::max(latest_, rows.back().time);
  held_.push_back(std::move(spare_.back()));
  spare_.pop_back();
}

void SortedTrace::pull_in_earlier_rows(RowBlock& block) {
  const Time end = block.rows.back().time;
  for (const auto& later : held_) {
    for (; later->first_row < later->rows.size() && later->rows[later->first_row].time < end;
         ++later->first_row) {
      TraceRow& row = block.rows.emplace_back(later->rows[later->first_row]);
      row.key_data = block.moved_in_keys.emplace_back(row.key()).data();
    }
  }
  std::ranges::stable_sort(block.live(), {}, &TraceRow::time);
}

std::unique_ptr<RowBlock> SortedTrace::next(std::unique_ptr<RowBlock> spent) {
  std::unique_ptr<RowBlock> block = std::move(spent);
  do {
    if (block) spare_.push_back(std::move(block));
    while (!ended_ && !first_is_complete()) read_block();
    if (held_.empty()) return nullptr;
    block = std::move(held_.front());
    held_.pop_front();
  } while (block->live().empty());
  if (block->rows.back().time <= disorder_until_) pull_in_earlier_rows(*block);

  if (!std::exchange(has_given_rows_, true)) {
    const Time first = block->live().front().time;
    origin_ = facts().has_dates() ? origin_.value_or(first) : 0;
    if (first < *origin_)
      throw InputError(file_, "the trace begins before the scenario's start_time");
  }
  return block;
}

}  // namespace splitsim
