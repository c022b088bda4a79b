// Split keys that follow a sample of real keys.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sim/base/key.h"

namespace splitsim {

class KeyWeights {
 public:
  // The keys may come in any order. The weights of equal keys add up.
  explicit KeyWeights(std::vector<std::pair<Key, double>> keys);

  // Strictly ascending, and fewer than regions - 1 only if there are fewer keys than regions.
  std::vector<Key> quantiles(int regions) const;
  double largest_share(const std::vector<Key>& split_keys) const;
  // The heaviest key, and its share.
  std::pair<Key, double> heaviest() const;

 private:
  std::vector<Key> keys_;
  std::vector<double> below_ = {0};
};

}  // namespace splitsim
