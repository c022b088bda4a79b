// What a SampledPart can tell of where its rows lie among the keys.
#include <algorithm>
#include <cmath>

#include "workloads/replay/sampled_part.h"

namespace splitsim {

const std::vector<SampledPart::SortedRow>& SampledPart::sorted() const {
  if (sorted_.size() == sample_.size()) return sorted_;
  sorted_.clear();
  complete_ends();
  const std::size_t shared = common_prefix_length(first_, last_);
  sorted_.reserve(sample_.size());
  sample_.for_each([&](const SampledWrite& write) {
    sorted_.push_back({key_word(write.key, shared), write.key, write.data_bytes});
  });
  std::ranges::sort(sorted_, [](const SortedRow& a, const SortedRow& b) {
    return a.word != b.word ? a.word < b.word : a.key < b.key;
  });
  double bytes = 0;
  for (SortedRow& row : sorted_) row.bytes_through = bytes += row.bytes_through;
  return sorted_;
}

double SampledPart::share_below(std::string_view key) const {
  const auto& rows = sorted();
  const auto after = std::ranges::lower_bound(rows, key, {}, &SortedRow::key);
  return after == rows.begin() ? 0 : after[-1].bytes_through / rows.back().bytes_through;
}

Key SampledPart::row_at(double share) const {
  const auto& rows = sorted();
  const auto found = std::ranges::upper_bound(rows, share * rows.back().bytes_through, {},
                                              &SortedRow::bytes_through);
  return Key(found == rows.end() ? rows.back().key : found->key);
}

double SampledPart::indivisible_share() const {
  std::string_view lowest;
  std::string_view highest;
  double at_an_end = 0;
  double count = 0;
  SampledWrite previous{};
  sample_.for_each([&](const SampledWrite& write) {
    const bool same_write =
        has_columns_ && write.key_hash == previous.key_hash && write.time == previous.time;
    previous = write;
    if (same_write) return;
    count += 1;
    at_an_end += write.key <= lowest || write.key >= highest ? 1 : 0;
    lowest = lowest.empty() ? write.key : std::min(lowest, write.key);
    highest = std::max(highest, write.key);
  });
  // Among n random keys, about 2 ln n are a new lowest or highest.
  const double by_chance = 2 * std::log(count + 1);
  const double appended = count > 2 * by_chance ? (at_an_end - by_chance) / (count - by_chance) : 0;
  return std::clamp(
      std::max(appended, hottest_row_writes_ / (cells_.count / columns_ + dropped_writes_)), 0.0,
      1.0);
}

}  // namespace splitsim
