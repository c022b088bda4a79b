#include "workloads/flow/flow_part.h"

#include <algorithm>
#include <cmath>
#include <typeinfo>

namespace splitsim {
namespace {

using Overwrites = KeySpace::Overwrites;

class FlowPart final : public Part {
 public:
  FlowPart(std::shared_ptr<const TemplateSlice> slice, const Written& written)
      : slice_(std::move(slice)),
        window_{written.from, written.to},
        writes_(written.writes),
        bytes_per_write_(slice_->stream().load().data_bytes),
        overwrites_(slice_->stream().keys().overwrites()) {
    oldest_ = written.oldest;
    newest_ = written.newest;
    // Retries can bring writes from before the window.
    if (slice_->count(window_.from, window_.to) <= 0)
      window_ = {0, slice_->stream().pace().total()};
    if (overwrites_ == Overwrites::kWithinMillisecond)
      writes_ = slice_->survivors(writes_, 1, window_);
    count_cells();
  }

  std::unique_ptr<Part> clone() const override { return std::make_unique<FlowPart>(*this); }

  std::unique_ptr<Part> within(const KeyRange& range, bool whole) const override {
    auto piece = std::make_unique<FlowPart>(*this);
    piece->slice_ = slice_->narrowed_to(range);
    double share =
        piece->slice_->count(window_.from, window_.to) / slice_->count(window_.from, window_.to);
    if (share <= 0) return whole ? clone() : nullptr;
    if (overwrites_ == Overwrites::kWithinMillisecond)
      share = (range.end.empty() ? 1 : share_below(range.end)) - share_below(range.start);
    if (whole) return piece;
    piece->writes_ *= share;
    piece->expired_writes_ *= share;
    piece->count_cells();
    return piece->cells_.count > 0 ? std::move(piece) : nullptr;
  }

  bool absorb(const Part& newer) override {
    if (typeid(newer) != typeid(FlowPart)) return false;
    const auto& other = static_cast<const FlowPart&>(newer);
    if (slice_ != other.slice_) {
      if (!slice_->stream().shares_keys_with(other.slice_->stream()) ||
          slice_->range() != other.slice_->range())
        return false;
      several_streams_ |= &slice_->stream() != &other.slice_->stream();
      if (!several_streams_) slice_ = other.slice_;
    }
    several_streams_ |= other.several_streams_;
    if (bytes_per_write_ != other.bytes_per_write_) {
      const double newer_share =
          other.kept(other.writes_, versions_) / kept(writes_ + other.writes_, versions_);
      const bool same_time = other.oldest_ < newest_;
      bytes_per_write_ =
          std::lerp(bytes_per_write_, other.bytes_per_write_,
                    same_time ? other.writes_ / (writes_ + other.writes_) : newer_share);
    }
    window_ = {std::min(window_.from, other.window_.from), std::max(window_.to, other.window_.to)};
    writes_ += other.writes_;
    expired_writes_ += other.expired_writes_;
    oldest_ = std::min(oldest_, other.oldest_);
    newest_ = std::max(newest_, other.newest_);
    counted_ = false;
    return true;
  }

  void retain(const Retention& retention) override {
    if (retention.expired_before > oldest_) expire(retention);
    if (counted_ && versions_ == retention.max_versions && min_versions_ == retention.min_versions)
      return;
    versions_ = retention.max_versions;
    min_versions_ = retention.min_versions;
    count_cells();
  }

  double share_below(std::string_view key) const override {
    return slice_->share_below(key, placed_writes(), versions_, window_);
  }
  Key row_at(double share) const override {
    return slice_->row_at(share, placed_writes(), versions_, window_);
  }
  Key first_row() const override { return row_at(half_a_cell()); }
  Key last_row() const override { return row_at(1 - half_a_cell()); }
  double indivisible_share() const override {
    return slice_->indivisible_share(window_.from, window_.to);
  }

  // Chance has no say in ascending keys, nor where every key has been written.
  double median_scatter() const override {
    const double chance = overwrites_ == Overwrites::kAnyTime
                              ? kept(2 * placed_writes(), 1) / kept(placed_writes(), 1) - 1
                              : 1 - indivisible_share();
    return 0.5 * std::sqrt(std::max(0.0, chance) / std::max(1.0, cells_.rows));
  }

 private:
  double half_a_cell() const {
    return 0.5 / std::max(1.0, cells_.count / slice_->stream().load().cells);
  }
  double placed_writes() const { return writes_ + (min_versions_ > 0 ? expired_writes_ : 0); }
  double kept(double writes, int versions) const {
    return overwrites_ == Overwrites::kAnyTime && writes > 0
               ? slice_->survivors(writes, versions, window_)
               : writes;
  }

  void expire(const Retention& retention) {
    const Time cutoff = retention.expired_before;
    double share = 0;  // of the writes that live on
    if (cutoff <= newest_ && several_streams_) {
      share = static_cast<double>(newest_ - cutoff) / static_cast<double>(newest_ - oldest_);
    } else if (cutoff <= newest_) {
      const double from = std::clamp(slice_->stream().sent_by(cutoff), window_.from, window_.to);
      share = slice_->count(from, window_.to) / slice_->count(window_.from, window_.to);
      if (share > 0 && retention.min_versions == 0) window_.from = from;
    }
    expired_writes_ += writes_ * (1 - share);
    writes_ *= share;
    oldest_ = std::min(cutoff, newest_);
    counted_ = false;
  }

  void count_cells() {
    double versions = kept(writes_, versions_);
    if (min_versions_ > 0)
      versions += kept(placed_writes(), min_versions_) - kept(writes_, min_versions_);
    const double count = versions * slice_->stream().load().cells;
    cells_ = {.count = count,
              .rows = versions_ == 1 ? versions : kept(placed_writes(), 1),
              .data_bytes = versions * bytes_per_write_,
              .row_bytes = count * slice_->stream().keys().mean_length()};
    counted_ = true;
  }

  std::shared_ptr<const TemplateSlice> slice_;
  Window window_;
  double writes_;  // unexpired, overwritten ones included
  double expired_writes_ = 0;
  double bytes_per_write_;
  int versions_ = 1;
  int min_versions_ = 0;
  Overwrites overwrites_;
  bool several_streams_ = false;
  bool counted_ = false;
};

}  // namespace

std::unique_ptr<Part> make_flow_part(std::shared_ptr<const TemplateSlice> slice,
                                     const Written& written) {
  return std::make_unique<FlowPart>(std::move(slice), written);
}

}  // namespace splitsim
