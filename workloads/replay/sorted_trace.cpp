#include "workloads/replay/sorted_trace.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

#include "workloads/replay/scratch.h"

namespace splitsim {
namespace {

// About 350 MB. A denser trace is put in order only this far ahead; a later row is sent when it
// comes.
constexpr std::size_t kMostHeldBlocks = 1000;

// Stable. Times that lie close together take two or three passes, where comparing takes a dozen.
void sort_by_time(std::span<TraceRow> rows) {
  constexpr int kBits = 9;
  if (std::ranges::is_sorted(rows, {}, &TraceRow::time)) return;
  const auto [first, last] = std::ranges::minmax(rows | std::views::transform(&TraceRow::time));
  std::span<TraceRow> from = rows;
  std::span<TraceRow> to = scratch<TraceRow>(rows.size());
  const auto length = static_cast<std::uint64_t>(last - first);
  for (int shift = 0; std::cmp_less(shift, std::bit_width(length)); shift += kBits) {
    const auto digit = [shift, least = first](const TraceRow& row) {
      return static_cast<std::uint64_t>(row.time - least) >> shift & ((1 << kBits) - 1);
    };
    std::array<std::uint32_t, 1 << kBits> places{};
    for (const TraceRow& row : from) ++places[digit(row)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const TraceRow& row : from) to[places[digit(row)]++] = row;
    std::swap(from, to);
  }
  if (from.data() != rows.data()) std::ranges::copy(from, rows.begin());
}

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
  // Else each block would in time keep room for all the rows that can be late at once.
  if (block.moved_in_keys.size() > block.text.size()) block = RowBlock();
  block.first_row = 0;
  ended_ = !reader_->read_block(block);
  std::vector<TraceRow>& rows = block.rows;
  if (ended_ || rows.empty()) return;
  sort_by_time(rows);
  if (rows.front().time < latest_) disorder_until_ = latest_;
  latest_ = std::max(latest_, rows.back().time);
  held_.push_back(std::move(spare_.back()));
  spare_.pop_back();
}

void SortedTrace::pull_in_earlier_rows(RowBlock& block) {
  const Time end = block.rows.back().time;
  const std::size_t own_rows = block.rows.size();
  Time earliest = end;
  std::size_t key_bytes = 0;
  for (const auto& later : held_) {
    for (; !later->live().empty() && later->live().front().time < end; ++later->first_row) {
      const TraceRow& row = block.rows.emplace_back(later->live().front());
      earliest = std::min(earliest, row.time);
      key_bytes += row.key_size;
    }
  }
  block.moved_in_keys.resize(key_bytes);
  char* next_key = block.moved_in_keys.data();
  for (TraceRow& row : std::span(block.rows).subspan(own_rows))
    next_key = std::copy_n(std::exchange(row.key_data, next_key), row.key_size, next_key);
  const std::span<TraceRow> live = block.live();
  const auto mixed = std::ranges::upper_bound(live.first(own_rows - block.first_row), earliest, {},
                                              &TraceRow::time);
  sort_by_time({mixed, live.end()});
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
