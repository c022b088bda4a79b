#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "sim/storage/part.h"
#include "workloads/replay/key_sample.h"
#include "workloads/replay/sample_budget.h"

namespace splitsim {

// Replayed rows. It keeps every write of the keys whose hash is under a falling limit, which
// preserves overwrites as a sample of writes would not. While the limit has not fallen, all is
// exact. After that, the first and last row are exact until a split, expiry or a delete cuts the
// part, and the totals are exact unless keys repeat.
class alignas(64) SampledPart final : public Part {
 public:
  SampledPart(SampleBudget& budget, const KeyRange& range, int columns, int versions);
  SampledPart(const SampledPart& other);
  SampledPart& operator=(const SampledPart&) = delete;
  ~SampledPart() override;

  // For a part that is still empty: once the budget is short, it samples thinly from the start.
  void expect_rows(double rows);

  void prefetch_fields() const { prefetch_lines<2>(this); }
  // What only a sampled key needs. For another it fetches what is there already, to spare a branch.
  void prefetch_for(std::uint64_t key_hash, const char* key) const {
    const std::uintptr_t sampled = key_hash <= hash_limit_ ? ~std::uintptr_t{0} : 0;
    const auto here = reinterpret_cast<std::uintptr_t>(this);
    const auto either = [=](const void* wanted) {
      return reinterpret_cast<const void*>(
          here ^ ((here ^ reinterpret_cast<std::uintptr_t>(wanted)) & sampled));
    };
    prefetch(either(&review_above_));
    prefetch(either(key));
    prefetch_lines<2>(either(sample_.end()));
  }

  // Writes must come in order of time, with keys in the range.
  void add(const SampledWrite& write) { add(write, key_word(write.key, shared_prefix_)); }
  // `word` is the key's, after the range's shared prefix.
  [[gnu::always_inline]] void add(const SampledWrite& write, std::uint64_t word) {
    if (!write.is_plain_put()) {
      has_columns_ = true;
      has_markers_ |= write.kind != CellKind::kPut;
    }
    cells_ += cells_of(write);
    oldest_ = std::min(oldest_, write.time);
    newest_ = write.time;
    if (write.key_hash <= hash_limit_ || sample_.size() == 0) {
      sample_.add(write, thin_above());
      if (sample_.size() > review_above_) review();
    } else {
      repeats_seen_ |= write.cell_hash() == last_skipped_hash_;
      last_skipped_hash_ = write.cell_hash();
      if (word <= first_word_ || word >= last_word_) widen_ends(write.key, word);
    }
  }

  std::size_t sampled_writes() const { return sample_.size(); }
  // Brings the sample well under the budget's share for a part.
  void thin();

  std::unique_ptr<Part> clone() const override { return std::make_unique<SampledPart>(*this); }
  std::unique_ptr<Part> within(const KeyRange& range, bool whole) const override;
  bool absorb(const Part& newer) override;
  void retain(const Retention& retention) override;
  double share_below(std::string_view key) const override;
  Key row_at(double share) const override;
  Key first_row() const override;
  Key last_row() const override;
  double indivisible_share() const override;

 private:
  static constexpr std::uint64_t kAllHashes = std::numeric_limits<std::uint64_t>::max();

  struct SortedRow {
    std::uint64_t word;  // the first in which the part's keys differ
    std::string_view key;
    double bytes_through;
  };

  // Most keys lie strictly between the ends' words, and need no look at the ends themselves.
  void widen_ends(std::string_view key) const {
    const std::uint64_t word = key_word(key, shared_prefix_);
    if (word <= first_word_ || word >= last_word_) widen_ends(key, word);
  }
  void widen_ends(std::string_view key, std::uint64_t word) const;
  void complete_ends() const;
  void forget_ends();
  template <class Keep>
  void keep_if(Keep keep);
  Cells cells_of(const SampledWrite& write) const {
    const double columns = write.cells(columns_);
    return {columns, 1, write.data_bytes, columns * static_cast<double>(write.key.size())};
  }
  // As keep_if(); gives the sample's cells before and after.
  template <class Keep>
  std::pair<Cells, Cells> sift(Keep keep);
  // One key can have more versions than the budget allows.
  std::size_t thin_above() const {
    return std::max(budget_->writes_per_part(), thinned_to_ + thinned_to_ / 4);
  }
  void review();
  void recount();
  void lower_limit(std::uint64_t limit);
  void drop_surplus_versions(const Retention& retention);
  void drop_deleted(const Retention& retention);
  template <class Keep>
  bool drop_share(Keep keep);
  void drop_expired(const Retention& retention);
  const std::vector<SortedRow>& sorted() const;

  // What every row touches ends with the sample, and fills two cache lines.
  std::uint64_t hash_limit_ = kAllHashes;
  mutable std::uint64_t first_word_ = kAllHashes;
  mutable std::uint64_t last_word_ = 0;
  std::uint64_t last_skipped_hash_ = 0;
  int columns_;
  std::uint16_t shared_prefix_;  // of all keys in the range
  bool repeats_seen_ = false;
  bool has_columns_ : 1 =
      false;  // a row may have several cells that are not versions of one another
  bool has_markers_ : 1 = false;
  KeySample sample_;

  std::size_t review_above_ = 0;
  std::size_t thinned_to_ = 0;
  std::size_t counted_ = 0;  // the sample's size as the budget last heard it
  SampleBudget* budget_;
  bool mixes_limits_ = false;           // absorbed parts were sampled more densely
  mutable std::size_t ends_cover_ = 0;  // the sample's size when the ends last took it in
  mutable Key first_;                   // empty until there is one
  mutable Key last_;
  int versions_;
  double dropped_writes_ = 0;
  double hottest_row_writes_ = 0;
  std::size_t ticket_;
  mutable std::vector<SortedRow> sorted_;
};

}  // namespace splitsim
