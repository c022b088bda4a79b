#include "workloads/stored/key_sampler.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "input/key_hash.h"

namespace splitsim {
namespace {

constexpr std::size_t kMostSampledKeys = 500'000;

class Listed final : public Distribution {
 public:
  Listed(std::vector<Key> keys, std::vector<double> below, bool has_keys_between)
      : keys_(std::move(keys)),
        below_(std::move(below)),
        alphabet_(has_keys_between ? &alphabet_of({keys_.begin(), keys_.end()}) : nullptr) {}

  double share_below(std::string_view key) const override {
    const auto after =
        static_cast<std::size_t>(std::lower_bound(keys_.begin(), keys_.end(), key) - keys_.begin());
    if (after == 0 || alphabet_ == nullptr) return below_[after];
    return std::lerp(below_[after - 1], below_[after], gap_after(after - 1)->share_below(key));
  }

  Key row_at(double share) const override {
    const std::size_t index =
        std::min(keys_.size(),
                 static_cast<std::size_t>(std::ranges::upper_bound(below_, std::max(0.0, share)) -
                                          below_.begin())) -
        1;
    if (alphabet_ == nullptr) return keys_[index];
    return gap_after(index)->row_at((share - below_[index]) / (below_[index + 1] - below_[index]));
  }

 private:
  // A sampled key stands for those from it to the next. The last stands for keys that begin with
  // it.
  DistributionRef gap_after(std::size_t index) const {
    return spread_over(
        {keys_[index], index + 1 < keys_.size() ? keys_[index + 1] : keys_[index] + '\xFF'},
        *alphabet_);
  }

  std::vector<Key> keys_;
  std::vector<double> below_;
  const Alphabet* alphabet_;
};

}  // namespace

// Priority sampling keeps every heavy key, and lets each light one stand for the same weight.
void KeySampler::add(std::string_view key, double weight) {
  keys_ += 1;
  weight_ += weight;
  heaviest_ = std::max(heaviest_, weight);
  const double priority = static_cast<double>(hash_key(key)) * 0x1p-64 / weight;
  if (priority >= limit_ && !sample_.empty()) return;
  sample_.push_back({Key(key), weight, priority});
  if (sample_.size() < kMostSampledKeys) return;
  std::ranges::sort(sample_, {}, &Sampled::priority);
  const auto repeats = std::ranges::unique(sample_, {}, &Sampled::priority);
  has_repeats_ |= !repeats.empty();
  sample_.erase(repeats.begin(), repeats.end());
  if (sample_.size() <= kMostSampledKeys / 2) return;
  limit_ = sample_[kMostSampledKeys / 2].priority;
  sample_.resize(kMostSampledKeys / 2);
}

KeySampler::Summary KeySampler::finish(bool is_sample) {
  std::ranges::sort(sample_, [](const Sampled& a, const Sampled& b) {
    return a.key != b.key ? a.key < b.key : a.weight > b.weight;
  });
  const auto repeats = std::ranges::unique(sample_, {}, &Sampled::key);
  has_repeats_ |= !repeats.empty();
  sample_.erase(repeats.begin(), repeats.end());

  std::vector<Key> keys;
  std::vector<double> below = {0};
  double distinct_keys = 0;
  for (Sampled& each : sample_) {
    const double stands_for = std::max(each.weight, 1 / limit_);
    keys.push_back(std::move(each.key));
    below.push_back(below.back() + stands_for);
    distinct_keys += stands_for / each.weight;
  }
  const double distinct_weight = below.back();
  for (double& share : below) share /= distinct_weight;
  return {
      std::make_shared<Listed>(std::move(keys), std::move(below), is_sample || limit_ < HUGE_VAL),
      has_repeats_ ? std::min(distinct_keys, keys_) : keys_,
      has_repeats_ ? std::min(distinct_weight, weight_) : weight_};
}

}  // namespace splitsim
