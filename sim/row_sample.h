#pragma once

#include <vector>

#include "sim/base/key.h"
#include "sim/base/random.h"
#include "sim/base/time.h"

namespace splitsim {

// An even random sample of the rows that traces send, of bounded size.
class RowSample {
 public:
  struct Row {
    Time time;
    int table;
    Key key;
  };

  void offer(Time time, int table, std::string_view key) {
    if (random_.uniform() * weight_ >= 1) return;
    rows_.push_back({time, table, Key(key.substr(0, kLongestKey))});
    if (rows_.size() < kMostRows) return;
    std::erase_if(rows_, [this](const Row& /*row*/) { return random_.uniform() < 0.5; });
    weight_ *= 2;
  }

  const std::vector<Row>& rows() const { return rows_; }
  // How many rows each stands for.
  double weight() const { return weight_; }

 private:
  static constexpr std::size_t kMostRows = 1'000'000;
  static constexpr std::size_t kLongestKey = 128;

  std::vector<Row> rows_;
  double weight_ = 1;
  Random random_;
};

}  // namespace splitsim
