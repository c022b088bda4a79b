#include <fmt/format.h>

#include <memory>

#include "policies/split_policies.h"

namespace splitsim {
namespace {

class Stepping final : public SplitPolicy {
 public:
  Stepping(const SizeLimits& limits, Random& random)
      : limits_(limits), maximum_(limits.draw_maximum(random)) {}

  // HBase uses the initial size even where it is above the maximum.
  std::int64_t threshold(int regions) const override {
    return regions == 1 ? limits_.initial : maximum_;
  }

  std::string explain(int regions) const override {
    if (regions == 1) {
      return fmt::format(
          "the stepping policy ({}) uses {} for a table's only region on a server, and not {}",
          limits_.chosen_by, limits_.explain_initial,
          limits_.explain_maximum(limits_.maximum.bytes));
    }
    return fmt::format(
        "the stepping policy ({}) uses {}, as the table has {} regions on this server",
        limits_.chosen_by, limits_.explain_maximum(maximum_), regions);
  }

 private:
  const SizeLimits& limits_;
  std::int64_t maximum_;
};

SplitPolicyFactory configure(const PolicyContext& context) {
  return [limits = SizeLimits(context)](Random& random) {
    return std::make_unique<Stepping>(limits, random);
  };
}

}  // namespace

const PolicyEntry kStepping = {"stepping",
                               "SteppingSplitPolicy",
                               "Splits a table's only region on a server above the initial size, "
                               "and all others above the maximum.",
                               configure,
                               {0, 98}};

}  // namespace splitsim
