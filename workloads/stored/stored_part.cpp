#include "workloads/stored/stored_part.h"

#include <algorithm>
#include <cmath>
#include <typeinfo>
#include <utility>

namespace splitsim {

StoredPart::StoredPart(DistributionRef distribution, double low, double high, KeyRange bounds,
                       const Cells& cells, Time oldest, Time newest)
    : distribution_(std::move(distribution)), low_(low), high_(high), bounds_(std::move(bounds)) {
  cells_ = cells;
  oldest_ = oldest;
  newest_ = newest;
}

std::unique_ptr<Part> StoredPart::within(const KeyRange& range, bool whole) const {
  auto piece = std::make_unique<StoredPart>(*this);
  piece->low_ = std::max(low_, distribution_->share_below(range.start));
  piece->high_ = std::min(high_, distribution_->share_below_end(range));
  if (piece->high_ <= piece->low_ || !bounds_.overlaps(range)) return whole ? clone() : nullptr;
  piece->bounds_ = bounds_.intersection(range);
  if (!whole) piece->cells_ = cells_ * ((piece->high_ - piece->low_) / (high_ - low_));
  return piece;
}

// Two parts join if they lie on each other, or side by side and equally dense.
bool StoredPart::absorb(const Part& newer) {
  if (typeid(newer) != typeid(StoredPart)) return false;
  const auto& other = static_cast<const StoredPart&>(newer);
  if (distribution_ != other.distribution_) return false;
  const double density = cells_.data_bytes / (high_ - low_);
  const bool equally_dense =
      std::abs(other.cells_.data_bytes / (other.high_ - other.low_) - density) < 0.01 * density;
  const bool side_by_side =
      (high_ == other.low_ || low_ == other.high_) && equally_dense && oldest_ == other.oldest_;
  if (!side_by_side && (low_ != other.low_ || high_ != other.high_)) return false;
  overwriting_share_ = std::lerp(overwriting_share_, other.overwriting_share_,
                                 other.cells_.count / (cells_.count + other.cells_.count));
  low_ = std::min(low_, other.low_);
  high_ = std::max(high_, other.high_);
  bounds_ = bounds_.hull(other.bounds_);
  cells_ += other.cells_;
  oldest_ = std::min(oldest_, other.oldest_);
  newest_ = std::max(newest_, other.newest_);
  return true;
}

void StoredPart::retain(const Retention& retention) {
  if (retention.meets_oldest_file && retention.max_versions == 1)
    cells_ = cells_ * (1 - std::exchange(overwriting_share_, 0));
  if (retention.min_versions > 0 || retention.expired_before <= oldest_) return;
  cells_ = cells_ *
           (retention.expired_before >= newest_
                ? 0
                : to_seconds(newest_ - retention.expired_before) / to_seconds(newest_ - oldest_));
  oldest_ = retention.expired_before;
}

double StoredPart::share_below(std::string_view key) const {
  return std::clamp((distribution_->share_below(key) - low_) / (high_ - low_), 0.0, 1.0);
}

Key StoredPart::row_at(double share) const {
  Key row = distribution_->row_at(std::lerp(low_, high_, share));
  return bounds_.contains(row) && !row.empty() ? row : std::max(bounds_.start, Key(1, '\0'));
}

Cells row_cells(double key_length, int columns, double column_bytes) {
  const double count = columns;
  return {count, 1, count * (kCellOverhead + key_length + column_bytes), count * key_length};
}

Cells cells_on_disk(double bytes, const Cells& row, const HFileFormat& format) {
  constexpr double kManyRows = 1e6;
  return row *
         (bytes * kManyRows / static_cast<double>(lay_out_hfile(row * kManyRows, 1, format).bytes));
}

}  // namespace splitsim
