#include "policies/increasing.h"

#include <fmt/format.h>

#include <memory>

#include "policies/split_policies.h"
#include "sim/base/text.h"

namespace splitsim {

std::int64_t Increasing::threshold(int regions) const {
  if (regions == 0 || regions > 100) return maximum_;
  const std::int64_t cube = std::int64_t{regions} * regions * regions;
  return limits_.initial > maximum_ / cube ? maximum_ : limits_.initial * cube;
}

std::string Increasing::explain(int regions) const {
  const std::string count = counted(regions, "region");
  if (threshold(regions) == maximum_) {
    return fmt::format("the {} policy ({}) has reached {}, as the table has {} on this server",
                       name_, limits_.chosen_by, limits_.explain_maximum(maximum_), count);
  }
  return fmt::format(
      "the {} policy ({}) multiplies {} by the cube of the table's {} on this server", name_,
      limits_.chosen_by, limits_.explain_initial, count);
}

namespace {

SplitPolicyFactory configure(const PolicyContext& context) {
  return [limits = SizeLimits(context)](Random& random) {
    return std::make_unique<Increasing>("increasing", limits, random);
  };
}

}  // namespace

const PolicyEntry kIncreasing = {"increasing", "IncreasingToUpperBoundRegionSplitPolicy",
                                 "Splits above the initial size times the cube of the table's "
                                 "regions on the server, or above the maximum.",
                                 configure};

}  // namespace splitsim
