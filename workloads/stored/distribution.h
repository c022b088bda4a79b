// How data that is already in files lies among the keys.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/key.h"

namespace splitsim {

// Any thread may use one.
class Distribution {
 public:
  virtual ~Distribution() = default;

  virtual double share_below(std::string_view key) const = 0;
  virtual Key row_at(double share) const = 0;

  double share_below_end(const KeyRange& range) const {
    return range.end.empty() ? 1 : share_below(range.end);
  }
};

using DistributionRef = std::shared_ptr<const Distribution>;

// Ascending characters, which keys of unknown form are taken to be made of.
struct Alphabet {
  std::string name;
  std::string characters;
};

// The smallest usual alphabet that holds these keys. A split key's last byte may be made up, so it
// is ignored.
const Alphabet& alphabet_of(const std::vector<std::string_view>& keys);

// Keys of the alphabet, evenly through the range.
DistributionRef spread_over(const KeyRange& range, const Alphabet& alphabet);

}  // namespace splitsim
