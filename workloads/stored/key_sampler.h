#pragma once

#include <cmath>
#include <string_view>
#include <vector>

#include "workloads/stored/distribution.h"

namespace splitsim {

// Makes a distribution of any number of weighted keys, in bounded memory. A key that is given twice
// counts once, with its greater weight.
class KeySampler {
 public:
  struct Summary {
    DistributionRef distribution;
    // Of the distinct keys; estimates only where a long list has repeats.
    double keys;
    double weight;
  };

  void add(std::string_view key, double weight);
  double heaviest() const { return heaviest_; }
  // If `is_sample`, more keys lie between those given. There must be a key.
  Summary finish(bool is_sample);

 private:
  struct Sampled {
    Key key;
    double weight;
    double priority;  // the key's hash over its weight; low ones are kept
  };

  std::vector<Sampled> sample_;
  double limit_ = HUGE_VAL;
  double keys_ = 0;
  double weight_ = 0;
  double heaviest_ = 0;
  bool has_repeats_ = false;
};

}  // namespace splitsim
