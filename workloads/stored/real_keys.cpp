#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "input/key_file.h"
#include "workloads/stored/distribution.h"

namespace splitsim {
namespace {

constexpr std::size_t kMostSampledKeys = 500'000;

struct Sampled {
  Key key;
  double weight;
  double priority;  // the key's hash over its weight; low ones are kept
};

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

// A key that is given twice is one row. Says whether any was.
bool drop_repeats(std::vector<Sampled>& sample) {
  std::ranges::sort(sample, [](const Sampled& a, const Sampled& b) {
    return a.key != b.key ? a.key < b.key : a.weight > b.weight;
  });
  const auto repeats = std::ranges::unique(sample, {}, &Sampled::key);
  const bool any = !repeats.empty();
  sample.erase(repeats.begin(), repeats.end());
  return any;
}

}  // namespace

// Priority sampling keeps every heavy key, and lets each light one stand for the same weight.
RealKeys read_real_keys(const InputFile& file, bool escaped, bool is_sample,
                        std::vector<std::string>& warnings) {
  std::vector<Sampled> sample;
  double limit = HUGE_VAL;
  double total_weight = 0;
  double total_length = 0;
  bool has_repeats = false;
  const auto doubt = read_weighted_keys(file, escaped, [&](std::string_view key, double weight) {
    total_weight += weight;
    total_length += weight * static_cast<double>(key.size());
    const double priority =
        static_cast<double>(XXH3_64bits(key.data(), key.size())) * 0x1p-64 / weight;
    if (priority >= limit) return;
    sample.push_back({Key(key), weight, priority});
    if (sample.size() < kMostSampledKeys) return;
    std::ranges::sort(sample, {}, &Sampled::priority);
    const auto repeats = std::ranges::unique(sample, {}, &Sampled::priority);
    has_repeats |= !repeats.empty();
    sample.erase(repeats.begin(), repeats.end());
    if (sample.size() <= kMostSampledKeys / 2) return;
    limit = sample[kMostSampledKeys / 2].priority;
    sample.resize(kMostSampledKeys / 2);
  });
  if (doubt) warnings.push_back(*doubt);
  has_repeats |= drop_repeats(sample);

  std::vector<Key> keys;
  std::vector<double> below = {0};
  for (Sampled& each : sample) {
    keys.push_back(std::move(each.key));
    below.push_back(below.back() + std::max(each.weight, 1 / limit));
  }
  const double distinct_weight = below.back();
  for (double& share : below) share /= distinct_weight;
  const bool has_weights =
      std::ranges::any_of(sample, [](const Sampled& each) { return each.weight > 1; });
  return {std::make_shared<Listed>(std::move(keys), std::move(below),
                                   is_sample || has_weights || limit < HUGE_VAL),
          has_repeats ? std::min(distinct_weight, total_weight) : total_weight,
          total_length / total_weight};
}

}  // namespace splitsim
