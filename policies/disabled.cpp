#include <limits>
#include <memory>

#include "policies/split_policies.h"

namespace splitsim {
namespace {

class Disabled final : public SplitPolicy {
 public:
  std::int64_t threshold(int /*regions*/) const override {
    return std::numeric_limits<std::int64_t>::max();
  }
  std::string explain(int /*regions*/) const override { return "the disabled policy never splits"; }
  bool allows_forced_splits() const override { return false; }
};

SplitPolicyFactory configure(const PolicyContext& /*context*/) {
  return [](Random& /*random*/) { return std::make_unique<Disabled>(); };
}

}  // namespace

const PolicyEntry kDisabled = {"disabled", "DisabledRegionSplitPolicy",
                               "Never splits, and refuses an operator's splits too.", configure};

}  // namespace splitsim
