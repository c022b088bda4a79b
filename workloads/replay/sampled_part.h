#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "sim/server/row_tab.h"
#include "sim/storage/part.h"
#include "workloads/replay/key_sample.h"
#include "workloads/replay/sample_budget.h"

namespace splitsim {

// Replayed rows. It keeps every write of the keys whose hash is under a falling limit, which
// preserves overwrites as a sample of writes would not. While the limit has not fallen, all is
// exact. After that, the first and last row are exact until a split, expiry or a delete cuts the
// part, and the totals are exact unless keys repeat.
class alignas(64) SampledPart final : public RowPart {
 public:
  SampledPart(SampleBudget& budget, const KeyRange& range, int columns, int versions);
  SampledPart(const SampledPart& other);
  SampledPart& operator=(const SampledPart&) = delete;
  ~SampledPart() override;

  // For a part that is still empty: once the budget is short, it samples thinly from the start.
  void expect_rows(double rows);

  // What look_at() needs of the part, and then of its sample.
  void prefetch_fields() const { prefetch(&hash_limit_); }
  void prefetch_sample() const { prefetch(sample_.end(), kUsualWriteBytes); }

  void start_sieve(RowSieve& sieve) const {
    sieve.last_skipped_cell = 0;
    sieve.knows_of_columns = false;
    set_sieve(sieve);
  }
  // Writes must come in order of time, with keys in the range, and all with one sieve.
  void add(const SampledWrite& write, RowSieve& sieve) {
    count(cells_of(write), write.time);
    std::size_t sampled = 0;
    const bool is_full = look_at(write, sieve, sampled);
    if (sampled > 0) budget_->recount(0, sampled);
    if (is_full) thin(sieve);
  }

  // For a caller that counts writes by itself. Of the puts, the part need see only those that the
  // sieve does not skip; `word` is the key's half_word().
  static bool skips(RowSieve& sieve, const SampledWrite& put, std::uint32_t word) {
    const bool is_news = ((put.cell_hash() == sieve.last_skipped_cell) & !sieve.knows_of_repeats) |
                         ((put.column != 0) & !sieve.knows_of_columns);
    const bool matters = is_news | needs_key(sieve, put.key_hash, word);
    if (!matters) sieve.last_skipped_cell = put.cell_hash();
    return !matters;
  }
  static bool needs_key(const RowSieve& sieve, std::uint64_t key_hash, std::uint32_t word) {
    const bool near_an_end = (word <= sieve.first_word) | (word >= sieve.last_word);
    return (key_hash >> kBitsBelowSieve <= sieve.hash_limit) |
           (near_an_end & (key_hash != sieve.last_skipped_cell));
  }
  // True if thin() must follow. The caller tells the budget what is added to `sampled`.
  [[gnu::always_inline]] bool look_at(const SampledWrite& write, RowSieve& sieve,
                                      std::size_t& sampled) {
    if (!write.is_plain_put()) {
      sieve.knows_of_columns = has_columns_ = true;
      has_markers_ |= write.kind != CellKind::kPut;
    }
    if (write.key_hash > hash_limit_ && sample_.size() > 0) {
      leave_out(write.key, write.cell_hash(), sieve);
      return false;
    }
    sample_.add(write, thin_above_);
    ++sampled;
    return sample_.size() > thin_above_;
  }

  std::size_t sampled_writes() const { return sample_.size(); }
  void thin_above(std::size_t writes) { thin_above_ = writes; }
  // Brings the sample well under the budget's share for a part. All writes must be counted.
  void thin();
  void thin(RowSieve& sieve);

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
  static constexpr int kBitsBelowSieve = 56;
  static constexpr std::size_t kUsualWriteBytes = 64;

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
  void keep_if(Keep keep, bool or_the_last = false);
  Cells cells_of(const SampledWrite& write) const {
    const double columns = write.cells(columns_);
    return {columns, 1, write.data_bytes, columns * static_cast<double>(write.key.size())};
  }
  // As keep_if(); gives the sample's cells before and after.
  template <class Keep>
  std::pair<Cells, Cells> sift(Keep keep);
  void leave_out(std::string_view key, std::uint64_t cell_hash, RowSieve& sieve);
  void set_sieve(RowSieve& sieve) const;
  void lower_limit(std::uint64_t limit);
  void drop_surplus_versions(const Retention& retention);
  void drop_deleted(const Retention& retention);
  template <class Keep>
  bool drop_share(Keep keep);
  void drop_expired(const Retention& retention);
  const std::vector<SortedRow>& sorted() const;

  int columns_;
  std::uint16_t shared_prefix_;  // of all keys in the range
  bool repeats_seen_ = false;
  bool has_columns_ : 1 = false;  // a row may have cells that are not versions of one another
  bool has_markers_ : 1 = false;

  // What a sampled write touches fills one cache line.
  alignas(64) std::uint64_t hash_limit_ = kAllHashes;
  KeySample sample_;
  std::size_t thin_above_;
  SampleBudget* budget_;

  mutable std::uint64_t first_word_ = kAllHashes;
  mutable std::uint64_t last_word_ = 0;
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
