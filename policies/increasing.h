#pragma once

#include "policies/size_limit.h"
#include "sim/split_policy.h"

namespace splitsim {

// HBase's IncreasingToUpperBoundRegionSplitPolicy, on which three more of its policies build.
class Increasing : public SplitPolicy {
 public:
  Increasing(const char* name, const SizeLimits& limits, Random& random)
      : name_(name), limits_(limits), maximum_(limits.draw_maximum(random)) {}

  std::int64_t threshold(int regions) const override;
  std::string explain(int regions) const override;

 private:
  const char* name_;
  const SizeLimits& limits_;
  std::int64_t maximum_;
};

}  // namespace splitsim
