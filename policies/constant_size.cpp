#include <fmt/format.h>

#include <memory>

#include "policies/split_policies.h"

namespace splitsim {
namespace {

class ConstantSize final : public SplitPolicy {
 public:
  ConstantSize(const SizeLimits& limits, Random& random)
      : limits_(limits), maximum_(limits.draw_maximum(random)) {}

  std::int64_t threshold(int /*regions*/) const override { return maximum_; }

  std::string explain(int /*regions*/) const override {
    return fmt::format("the constant policy ({}) uses {}", limits_.chosen_by,
                       limits_.explain_maximum(maximum_));
  }

 private:
  const SizeLimits& limits_;
  std::int64_t maximum_;
};

SplitPolicyFactory configure(const PolicyContext& context) {
  return [limits = SizeLimits(context)](Random& random) {
    return std::make_unique<ConstantSize>(limits, random);
  };
}

}  // namespace

const PolicyEntry kConstantSize = {"constant", "ConstantSizeRegionSplitPolicy",
                                   "Splits above the maximum.", configure};

}  // namespace splitsim
