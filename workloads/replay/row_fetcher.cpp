#include "workloads/replay/row_fetcher.h"

#include <algorithm>

#include "workloads/replay/sampled_part.h"

namespace splitsim {
namespace {

// How many steps after its start a step has each thing fetched. Its samples follow its parts.
enum Stage : std::uint8_t { kRows = 0, kTabs = 1, kParts = 2, kGiven = 4 };

const RowTab& tab_of(const RoutedRow& row) { return row.tabs[row.family]; }

const SampledPart* part_of(const RoutedRow& row) {
  return static_cast<const SampledPart*>(tab_of(row).part);
}

}  // namespace

void RowFetcher::clear() {
  steps_.clear();
  started_ = looked_at_count_ = 0;
  given_ = {};
}

void RowFetcher::add(RoutedBlock::Lane& lane, std::size_t count) {
  for (std::size_t first = 0; first < count; first += kRowsPerStep)
    steps_.push_back({lane.unsent().subspan(first, std::min(kRowsPerStep, count - first)), &lane});
}

std::span<RoutedRow> RowFetcher::rows_at(std::size_t stage) const {
  return started_ - stage < steps_.size() ? steps_[started_ - stage].rows : std::span<RoutedRow>();
}

void RowFetcher::advance() {
  for (; given_.rows.empty() && !steps_.empty() && started_ < steps_.size() + kGiven; ++started_) {
    for (const RoutedRow& row : rows_at(kRows)) prefetch(&row);
    for (const RoutedRow& row : rows_at(kTabs)) prefetch(&tab_of(row));
    for (const RoutedRow* row : std::span(looked_at_).first(looked_at_count_)) {
      if (const SampledPart* part = part_of(*row)) part->prefetch_sample();
    }
    std::size_t count = 0;
    for (const RoutedRow& row : rows_at(kParts)) {
      looked_at_[count] = &row;
      count += SampledPart::needs_key(tab_of(row), row.key_hash, row.word) ? 1 : 0;
    }
    looked_at_count_ = count;
    for (const RoutedRow* row : std::span(looked_at_).first(count)) {
      if (const SampledPart* part = part_of(*row)) part->prefetch_fields();
      prefetch(row->key_data);
      prefetch(row->key_data + row->key_size - 1);
    }
    if (started_ >= kGiven) given_ = steps_[started_ - kGiven];
  }
}

}  // namespace splitsim
