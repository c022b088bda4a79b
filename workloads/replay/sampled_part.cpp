#include "workloads/replay/sampled_part.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <typeinfo>
#include <utility>

#include "workloads/replay/cell_fates.h"

namespace splitsim {
namespace {

// As `a < b`, without a call for keys that differ in their first words.
bool sorts_before(std::string_view a, std::string_view b) {
  for (std::size_t offset = 0; offset < 16; offset += 8) {
    const std::uint64_t left = key_word(a, offset);
    const std::uint64_t right = key_word(b, offset);
    if (left != right) return left < right;
  }
  return a < b;
}

// The hash that has `rank` below it. Hashes are even up to `limit`, so one of a few dozen equal
// stretches holds it, with few others.
std::uint64_t hash_at_rank(const KeySample& sample, std::size_t rank, std::uint64_t limit) {
  constexpr int kBits = 6;
  const int shift = std::max(0, static_cast<int>(std::bit_width(limit)) - kBits);
  const auto stretch_of = [=](std::uint64_t hash) { return std::min(hash, limit) >> shift; };
  std::array<std::uint32_t, 1 << kBits> counts{};
  const std::span<std::uint64_t> hashes = scratch<std::uint64_t>(sample.size());
  std::size_t count = 0;
  sample.for_each(
      [&](const SampledWrite& write) { ++counts[stretch_of(hashes[count++] = write.key_hash)]; });
  std::uint64_t stretch = 0;
  for (; rank >= counts[stretch]; ++stretch) rank -= counts[stretch];
  const auto end = std::remove_if(hashes.begin(), hashes.end(),
                                  [&](std::uint64_t hash) { return stretch_of(hash) != stretch; });
  std::nth_element(hashes.begin(), hashes.begin() + static_cast<std::ptrdiff_t>(rank), end);
  return hashes[rank];
}

}  // namespace

SampledPart::SampledPart(SampleBudget& budget, const KeyRange& range, int columns, int versions)
    : columns_(columns),
      shared_prefix_(static_cast<std::uint16_t>(range.shared_prefix())),
      thin_above_(budget.writes_per_part()),
      budget_(&budget),
      versions_(versions),
      ticket_(budget.join(*this)) {}

SampledPart::SampledPart(const SampledPart& other)
    : SampledPart(*other.budget_, {}, other.columns_, other.versions_) {
  absorb(other);
}

void SampledPart::expect_rows(double rows) {
  const double share = static_cast<double>(budget_->writes_per_part()) / 4 / rows;
  if (budget_->is_short() && share < 1) hash_limit_ = static_cast<std::uint64_t>(share * 0x1p64);
}

SampledPart::~SampledPart() {
  budget_->recount(sample_.size(), 0);
  budget_->leave(ticket_);
}

void SampledPart::set_sieve(RowSieve& sieve) const {
  sieve.first_word = static_cast<std::uint32_t>(first_word_ >> 32);
  sieve.last_word = static_cast<std::uint32_t>(last_word_ >> 32);
  sieve.knows_of_repeats = repeats_seen_;
  sieve.hash_limit = static_cast<std::uint8_t>(hash_limit_ >> kBitsBelowSieve);
}

void SampledPart::leave_out(std::string_view key, std::uint64_t cell_hash, RowSieve& sieve) {
  repeats_seen_ |= std::exchange(sieve.last_skipped_cell, cell_hash) == cell_hash;
  widen_ends(key);
  set_sieve(sieve);
}

void SampledPart::thin(RowSieve& sieve) {
  thin();
  set_sieve(sieve);
}

void SampledPart::widen_ends(std::string_view key, std::uint64_t word) const {
  if (word < first_word_ || (word == first_word_ && (first_.empty() || key < first_))) {
    first_ = key;
    first_word_ = word;
  }
  if (word > last_word_ || (word == last_word_ && key > last_)) {
    last_ = key;
    last_word_ = word;
  }
}

void SampledPart::complete_ends() const {
  if (ends_cover_ == sample_.size()) return;
  sample_.for_each([this](const SampledWrite& write) { widen_ends(write.key); });
  ends_cover_ = sample_.size();
}

void SampledPart::forget_ends() {
  first_.clear();
  last_.clear();
  first_word_ = kAllHashes;
  last_word_ = 0;
  ends_cover_ = 0;
}

Key SampledPart::first_row() const {
  complete_ends();
  return first_;
}

Key SampledPart::last_row() const {
  complete_ends();
  return last_;
}

template <class Keep>
void SampledPart::keep_if(Keep keep, bool or_the_last) {
  const std::size_t before = sample_.size();
  sample_.keep_if(keep, or_the_last);
  if (sample_.size() != before) budget_->recount(before, sample_.size());
  ends_cover_ = 0;
  sorted_ = std::vector<SortedRow>();
}

template <class Keep>
std::pair<Cells, Cells> SampledPart::sift(Keep keep) {
  Cells before;
  Cells after;
  std::size_t index = 0;
  keep_if([&](const SampledWrite& write) {
    const bool kept = keep(write, index++);
    before += cells_of(write);
    after += cells_of(write) * static_cast<double>(kept);
    return kept;
  });
  return {before, after};
}

void SampledPart::lower_limit(std::uint64_t limit) {
  hash_limit_ = limit;
  complete_ends();
  // A part is never left without a key.
  keep_if([limit](const SampledWrite& write) { return write.key_hash <= limit; }, true);
  ends_cover_ = sample_.size();
}

void SampledPart::thin() {
  prefetch(this, sizeof *this);
  drop_surplus_versions({versions_, 0, -kNever});
  const std::size_t target = budget_->writes_per_part() / 2;
  if (sample_.size() > target + target / 2) {
    lower_limit(hash_at_rank(sample_, target, hash_limit_));
    sample_.shrink(3);
  }
  // One key can have more versions than the budget allows.
  thin_above_ = std::max(budget_->writes_per_part(), sample_.size() + sample_.size() / 4);
}

void SampledPart::drop_surplus_versions(const Retention& retention) {
  const Versions versions = count_versions(sample_, has_columns_);
  const std::size_t keys = versions.rows;
  const bool nothing_repeats =
      keys == sample_.size() && (!repeats_seen_ || hash_limit_ == kAllHashes);
  if (keys == 0 || (nothing_repeats && !has_markers_)) return;

  auto [before, after] = sift([&](const SampledWrite& /*write*/, std::size_t index) {
    const int newer = versions.newer[index];
    return (newer != Versions::kSameTimestamp) & (newer < retention.max_versions);
  });
  after.rows = static_cast<double>(keys);
  const double writes = cells_.count / columns_;
  const double scale = 0x1p64 / static_cast<double>(hash_limit_);
  const double error = 1 / std::sqrt(std::max(1.0, after.rows));
  const double unseen_share = 1 - before.count * scale / cells_.count;

  // Few repeats are best measured as a share of the exact totals. Many, or a hot key that the
  // sample has missed, make that share unsteady, and then the sample's own count is better. But
  // a missed row may as well be wide as hot.
  const bool repeats_are_few = 1 - after.count / before.count < error &&
                               (unseen_share < 2 * error || (has_columns_ && !repeats_seen_));
  const double factor = hash_limit_ == kAllHashes ? 1
                        : repeats_are_few         ? cells_.count / before.count
                                                  : std::min(scale, cells_.count / after.count);
  const double data_bytes = cells_.data_bytes;
  cells_ = after * factor;
  if (hash_limit_ != kAllHashes)
    cells_.data_bytes = repeats_are_few ? data_bytes * after.data_bytes / before.data_bytes
                                        : std::min(data_bytes, cells_.data_bytes);
  dropped_writes_ += writes - cells_.count / columns_;
  const double in_one_key = keys == 1 ? before.rows : versions.most;
  hottest_row_writes_ += std::max(in_one_key - 1, repeats_are_few ? 0 : unseen_share * writes);
  repeats_seen_ = false;
}

// Takes from the totals the share that the sample loses. False if that is none.
template <class Keep>
bool SampledPart::drop_share(Keep keep) {
  const auto [before, after] = sift(keep);
  if (after.count == before.count) return false;
  const double data_bytes = cells_.data_bytes * after.data_bytes / before.data_bytes;
  cells_ = cells_ * (after.count / before.count);
  cells_.data_bytes = data_bytes;
  forget_ends();
  return true;
}

void SampledPart::drop_deleted(const Retention& retention) {
  // A key that is here only as the part's first has lost its markers.
  if (hash_limit_ != kAllHashes) lower_limit(hash_limit_);
  const std::vector<bool> deleted = find_deleted(sample_);
  drop_share([&](const SampledWrite& write, std::size_t index) {
    return write.kind == CellKind::kPut ? !deleted[index] : !retention.meets_all_files;
  });
}

void SampledPart::drop_expired(const Retention& retention) {
  const bool spares_some = retention.min_versions > 0;
  const Versions versions = spares_some ? count_versions(sample_, has_columns_) : Versions();
  const bool dropped = drop_share([&](const SampledWrite& write, std::size_t index) {
    return write.time >= retention.expired_before ||
           (spares_some && versions.newer[index] < retention.min_versions);
  });
  if (dropped && retention.min_versions == 0) oldest_ = retention.expired_before;
}

void SampledPart::retain(const Retention& retention) {
  versions_ = retention.max_versions;
  if (std::exchange(mixes_limits_, false)) lower_limit(hash_limit_);
  if (has_markers_) drop_deleted(retention);
  drop_surplus_versions(retention);
  has_markers_ &= !retention.meets_all_files;
  if (retention.expired_before > oldest_) drop_expired(retention);
  if (sample_.size() > budget_->writes_per_part()) thin();
  sample_.shrink(1);
}

bool SampledPart::absorb(const Part& newer) {
  if (typeid(newer) != typeid(SampledPart)) return false;
  const auto& other = static_cast<const SampledPart&>(newer);
  if (other.columns_ != columns_) return false;
  // After a merge of regions, the two may come from different ranges.
  shared_prefix_ = 0;
  first_word_ = first_.empty() ? kAllHashes : key_word(first_, 0);
  last_word_ = key_word(last_, 0);
  cells_ += other.cells_;
  oldest_ = std::min(oldest_, other.oldest_);
  newest_ = std::max(newest_, other.newest_);
  has_columns_ |= other.has_columns_;
  has_markers_ |= other.has_markers_;
  dropped_writes_ += other.dropped_writes_;
  hottest_row_writes_ += other.hottest_row_writes_;
  for (const Key* end : {&other.first_, &other.last_}) {
    if (!end->empty()) widen_ends(*end);
  }

  sample_.add(other.sample_);
  budget_->recount(0, other.sample_.size());
  sorted_ = std::vector<SortedRow>();
  mixes_limits_ |= other.mixes_limits_ ||
                   (other.hash_limit_ != hash_limit_ && sample_.size() > other.sample_.size());
  hash_limit_ = std::min(hash_limit_, other.hash_limit_);
  return true;
}

std::unique_ptr<Part> SampledPart::within(const KeyRange& range, bool whole) const {
  auto piece = std::make_unique<SampledPart>(*this);
  if (whole) return piece;
  const auto [all, inside] = piece->sift([&](const SampledWrite& write, std::size_t /*index*/) {
    return !sorts_before(write.key, range.start) &&
           (range.end.empty() || sorts_before(write.key, range.end));
  });
  if (piece->sample_.size() == 0) return nullptr;
  piece->sample_.shrink(1);
  const double share = inside.count / all.count;
  piece->cells_ = cells_ * share;
  piece->cells_.data_bytes = cells_.data_bytes * (inside.data_bytes / all.data_bytes);
  piece->dropped_writes_ *= share;
  piece->hottest_row_writes_ *= share;
  piece->forget_ends();
  for (const Key* end : {&first_, &last_}) {
    if (!end->empty() && range.contains(*end)) piece->widen_ends(*end);
  }
  return piece;
}

}  // namespace splitsim
