#include "workloads/flow/zipf.h"

#include <algorithm>
#include <cmath>

namespace splitsim {

Zipf::Zipf(std::uint64_t count, double skew) : count_(count), skew_(skew), head_sums_{0} {
  constexpr std::uint64_t kHeadRanks = 4096;
  for (std::uint64_t rank = 1; rank <= std::min(count, kHeadRanks); ++rank) {
    head_sums_.push_back(head_sums_.back() + std::pow(static_cast<double>(rank), -skew));
  }
  total_ = sum_below(count);
  for (std::uint64_t rank = 0; rank < count && below(rank) < 1;) {
    const int index = Spectrum::bucket_of(weight(rank));
    const double end =
        skew > 0 ? std::pow(Spectrum::least_weight(index) * total_, -1 / skew) : HUGE_VAL;
    rank = end >= static_cast<double>(count) ? count
                                             : std::max(rank + 1, static_cast<std::uint64_t>(end));
    buckets_.push_back({index, rank, below(rank)});
  }
}

double Zipf::weight(std::uint64_t rank) const {
  return std::pow(static_cast<double>(rank + 1), -skew_) / total_;
}

double Zipf::sum_below(std::uint64_t rank) const {
  if (rank < head_sums_.size()) return head_sums_[rank];
  if (skew_ == 0) return static_cast<double>(rank);
  const double power = 1 - skew_;
  const double log_ratio = std::log((static_cast<double>(rank) + 0.5) / head_edge());
  return head_sums_.back() +
         (power == 0 ? log_ratio
                     : std::pow(head_edge(), power) * std::expm1(power * log_ratio) / power);
}

std::uint64_t Zipf::rank_at(double share) const {
  const double sum = share * total_;
  double rank = sum;
  if (sum < head_sums_.back()) {
    rank = static_cast<double>(std::ranges::upper_bound(head_sums_, sum) - head_sums_.begin() - 1);
  } else if (skew_ != 0) {
    const double power = 1 - skew_;
    const double tail = sum - head_sums_.back();
    const double log_ratio =
        power == 0
            ? tail
            : std::log1p(std::max(-1.0, tail * power / std::pow(head_edge(), power))) / power;
    rank = head_edge() * std::exp(log_ratio) - 0.5;
  }
  return rank >= static_cast<double>(count_) ? count_ - 1 : static_cast<std::uint64_t>(rank);
}

Spectrum Zipf::spectrum(std::uint64_t first, std::uint64_t last) const {
  Spectrum spectrum;
  double below_first = below(first);
  for (const Bucket& bucket : buckets_) {
    if (first >= last) break;
    if (bucket.end_rank <= first) continue;
    const double below_end = bucket.end_rank <= last ? bucket.below_end : below(last);
    spectrum.add(bucket.index, static_cast<double>(std::min(last, bucket.end_rank) - first),
                 below_end - below_first);
    first = bucket.end_rank;
    below_first = below_end;
  }
  return spectrum;
}

}  // namespace splitsim
