#include "workloads/replay/row_fetcher.h"

#include <algorithm>

#include "workloads/replay/sampled_part.h"

namespace splitsim {
namespace {

// How many turns after its rows are fetched a turn does each thing.
enum Stage : std::uint8_t { kRows = 0, kTabs = 2, kParts = 4, kSamples = 5, kGiven = 7 };

const RowTab& tab_of(const RoutedRow& row) { return row.tabs[row.family]; }

const SampledPart* part_of(const RoutedRow& row) {
  return static_cast<const SampledPart*>(tab_of(row).part);
}

}  // namespace

void RowFetcher::add(std::span<RoutedRow> rows) {
  for (std::size_t count = 0; !rows.empty(); rows = rows.subspan(count)) {
    count = std::min(rows.size(), kRowsPerTurn);
    turns_.push_back(rows.first(count));
  }
}

std::span<RoutedRow> RowFetcher::turn_before(std::size_t turns) const {
  return started_ - turns < turns_.size() ? turns_[started_ - turns] : std::span<RoutedRow>();
}

std::span<RoutedRow> RowFetcher::next() {
  for (; !turns_.empty() && started_ < turns_.size() + kGiven; ++started_) {
    for (const RoutedRow& row : turn_before(kRows)) prefetch(&row);
    for (const RoutedRow& row : turn_before(kTabs)) prefetch(&tab_of(row));
    for (const RoutedRow* row : std::span(looked_at_.rows).first(looked_at_.count)) {
      if (const SampledPart* part = part_of(*row)) part->prefetch_sample();
    }
    std::size_t count = 0;
    for (const RoutedRow& row : turn_before(kParts)) {
      looked_at_.rows[count] = &row;
      count += SampledPart::needs_key(tab_of(row), row.key_hash, row.word) ? 1 : 0;
    }
    looked_at_.count = count;
    for (const RoutedRow* row : std::span(looked_at_.rows).first(count)) {
      if (const SampledPart* part = part_of(*row)) part->prefetch_fields();
      prefetch(row->key_data);
      prefetch(row->key_data + row->key_size - 1);
    }
    if (started_ >= kGiven) return turns_[started_++ - kGiven];
  }
  turns_.clear();
  started_ = 0;
  return {};
}

}  // namespace splitsim
