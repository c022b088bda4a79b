#pragma once

#include <cstdint>
#include <vector>

#include "workloads/flow/spectrum.h"

namespace splitsim {

// Ranks 0 to count - 1, where rank r has the weight (r + 1)^-skew. The first few thousand are
// summed exactly and the rest by an integral, so any count costs the same.
class Zipf {
 public:
  Zipf(std::uint64_t count, double skew);

  std::uint64_t count() const { return count_; }
  double weight(std::uint64_t rank) const;
  double below(std::uint64_t rank) const { return sum_below(rank) / total_; }
  std::uint64_t rank_at(double share) const;
  // Of the ranks from `first` up to `last`.
  Spectrum spectrum(std::uint64_t first, std::uint64_t last) const;

 private:
  struct Bucket {
    int index;
    std::uint64_t end_rank;
    double below_end;
  };

  double sum_below(std::uint64_t rank) const;
  double head_edge() const { return static_cast<double>(head_sums_.size()) - 0.5; }

  std::uint64_t count_;
  double skew_;
  std::vector<double> head_sums_;
  double total_;
  std::vector<Bucket> buckets_;
};

}  // namespace splitsim
