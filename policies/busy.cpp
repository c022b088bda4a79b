#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "policies/increasing.h"
#include "policies/split_policies.h"

namespace splitsim {
namespace {

struct BusyLimits {
  double blocked_rate;
  Time min_age;
  Time window;
};

class Busy final : public Increasing {
 public:
  Busy(const SizeLimits& limits, const BusyLimits& busy, Random& random)
      : Increasing("busy", limits, random), busy_(busy) {}

  bool should_split(const RegionView& region) override {
    update_rate(region);
    return Increasing::should_split(region) ||
           (region.age >= busy_.min_age && rate_ >= busy_.blocked_rate);
  }

  std::string explain_early_split() const override {
    return fmt::format(
        "the busy policy counts {:.2f} refused batches for each accepted write, and splits from "
        "{:.2f} on "
        "(hbase.busy.policy.blockedRequests)",
        rate_, busy_.blocked_rate);
  }

 private:
  void update_rate(const RegionView& region) {
    const double recent = (region.refused_batches - window_start_.refused_batches) /
                          (region.accepted_writes - window_start_.accepted_writes + 0.00001);
    const Time window_age = region.age - window_start_.age;
    if (window_age >= busy_.window) {
      rate_ = last_window_rate_ = recent;
      window_start_ = region;
    } else if (region.age >= busy_.window) {
      rate_ =
          std::lerp(last_window_rate_, recent, to_seconds(window_age) / to_seconds(busy_.window));
    }
  }

  const BusyLimits& busy_;
  RegionView window_start_{};
  double last_window_rate_ = 0;
  double rate_ = 0;
};

SplitPolicyFactory configure(const PolicyContext& context) {
  BusyLimits busy{
      context.reader.real(
          {"hbase.busy.policy.blockedRequests", "0.2",
           "Refused batches for each accepted write at which the busy policy splits."}),
      context.reader.milliseconds({"hbase.busy.policy.minAge", "600000",
                                   "Milliseconds that a region must be open before that."}),
      context.reader.milliseconds(
          {"hbase.busy.policy.aggWindow", "300000", "Milliseconds over which the rate is taken."})};
  if (busy.blocked_rate < 0.00001F || busy.blocked_rate > 0.99999F) busy.blocked_rate = 0.2F;
  if (busy.window <= 0) busy.window = 5 * kMinute;
  return [limits = SizeLimits(context), busy](Random& random) {
    return std::make_unique<Busy>(limits, busy, random);
  };
}

}  // namespace

const PolicyEntry kBusy = {"busy",
                           "BusyRegionSplitPolicy",
                           "As `increasing`, and also splits a region that refuses many writes.",
                           configure,
                           {1, 3}};

}  // namespace splitsim
