#pragma once

#include <array>
#include <span>
#include <vector>

#include "workloads/replay/routed_block.h"

namespace splitsim {

// Hands a lane its rows a few at a time, with the memory that they need already on its way. A
// sampled row needs its tab, part and sample, and each holds the address of the next. So each is
// fetched one turn after the one before.
class RowFetcher {
 public:
  void add(std::span<RoutedRow> rows);
  // Empty once all have been given; only then may more be added.
  std::span<RoutedRow> next();

 private:
  static constexpr std::size_t kRowsPerTurn = 32;

  // The rows of a turn that their parts will look at.
  struct LookedAt {
    std::array<const RoutedRow*, kRowsPerTurn> rows;
    std::size_t count = 0;
  };

  std::span<RoutedRow> turn_before(std::size_t turns) const;

  std::vector<std::span<RoutedRow>> turns_;
  std::size_t started_ = 0;
  LookedAt looked_at_;
};

}  // namespace splitsim
