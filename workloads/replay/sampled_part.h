#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "sim/storage/part.h"
#include "workloads/replay/key_sample.h"

namespace splitsim {

class SampledPart;

// Bounds the memory of one run's replayed keys, by lowering the number that any part may keep.
class SampleBudget {
 public:
  static constexpr std::size_t kDefaultWrites = 1'000'000;

  explicit SampleBudget(std::size_t writes = kDefaultWrites) : allowed_(writes) {}

  std::size_t writes_per_part() const { return per_part_; }
  // Thins the largest parts if all together are over the budget.
  void enforce() {
    if (used_ > allowed_) thin_parts();
  }

 private:
  friend class SampledPart;

  void thin_parts();

  std::size_t used_ = 0;
  std::size_t allowed_;
  std::size_t per_part_ = 65536;
  bool is_short_ = false;
  std::vector<SampledPart*> parts_;
};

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
  void prefetch_for(std::uint64_t key_hash) const {
    const std::uintptr_t sampled = key_hash <= hash_limit_ ? ~std::uintptr_t{0} : 0;
    const auto here = reinterpret_cast<std::uintptr_t>(this);
    const auto either = [=](const void* wanted) {
      return reinterpret_cast<const void*>(
          here ^ ((here ^ reinterpret_cast<std::uintptr_t>(wanted)) & sampled));
    };
    prefetch(either(&thin_above_));
    prefetch_lines<2>(either(sample_.end()));
  }

  // Writes must come in order of time, with keys in the range.
  [[gnu::always_inline]] void add(const SampledWrite& write) {
    if (!write.is_plain_put()) {
      has_columns_ = true;
      has_markers_ |= write.kind != CellKind::kPut;
    }
    cells_ += cells_of(write);
    oldest_ = std::min(oldest_, write.time);
    newest_ = write.time;
    if (write.key_hash <= hash_limit_ || sample_.size() == 0) {
      sample_.add(write, thin_above_);
      ++budget_->used_;
      if (sample_.size() > thin_above_) thin();
    } else {
      repeats_seen_ |= write.cell_hash() == last_skipped_hash_;
      last_skipped_hash_ = write.cell_hash();
      widen_ends(write.key);
    }
  }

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
  friend class SampleBudget;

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
  void thin();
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

  std::size_t thin_above_;
  SampleBudget* budget_;
  bool mixes_limits_ = false;           // absorbed parts were sampled more densely
  mutable std::size_t ends_cover_ = 0;  // the sample's size when the ends last took it in
  mutable Key first_;                   // empty until there is one
  mutable Key last_;
  int versions_;
  double dropped_writes_ = 0;
  double hottest_row_writes_ = 0;
  std::size_t slot_ = 0;  // in the budget's list
  mutable std::vector<SortedRow> sorted_;
};

}  // namespace splitsim
