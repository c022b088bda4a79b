#pragma once

#include <array>
#include <span>
#include <vector>

#include "workloads/replay/routed_block.h"

namespace splitsim {

// Hands a lane its rows a few at a time, with the memory that they need already on its way. A
// sampled row needs its tab, part and sample, and each holds the address of the next. So each is
// fetched one step after the one before.
class RowFetcher {
 public:
  // Starts again, with no rows.
  void clear();
  // So many of its unsent rows follow those added before.
  void add(RoutedBlock::Lane& lane, std::size_t count);

  // The next few; empty at the end.
  std::span<RoutedRow> rows() {
    if (given_.rows.empty()) advance();
    return given_.rows;
  }
  // So many of those are sent.
  void drop(std::size_t count) {
    given_.rows = given_.rows.subspan(count);
    given_.lane->sent += count;
  }

 private:
  static constexpr std::size_t kRowsPerStep = 32;

  struct Step {
    std::span<RoutedRow> rows;
    RoutedBlock::Lane* lane = nullptr;
  };

  std::span<RoutedRow> rows_at(std::size_t stage) const;
  void advance();

  std::vector<Step> steps_;
  std::size_t started_ = 0;
  Step given_;
  // The rows of the last step whose parts were fetched, if those will look at them.
  std::array<const RoutedRow*, kRowsPerStep> looked_at_{};
  std::size_t looked_at_count_ = 0;
};

}  // namespace splitsim
