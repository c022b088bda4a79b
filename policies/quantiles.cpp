#include "policies/quantiles.h"

#include <algorithm>

namespace splitsim {

KeyWeights::KeyWeights(std::vector<std::pair<Key, double>> keys) {
  std::ranges::sort(keys);
  for (auto& [key, weight] : keys) {
    if (keys_.empty() || keys_.back() != key) {
      keys_.push_back(std::move(key));
      below_.push_back(below_.back());
    }
    below_.back() += weight;
  }
}

// A key that outweighs a region counts as one region, so that the others share the rest evenly.
std::vector<Key> KeyWeights::quantiles(int regions) const {
  const std::size_t count = std::min<std::size_t>(regions, keys_.size());
  std::vector<double> weights(keys_.size());
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = below_[i + 1] - below_[i];
  std::vector<double> heaviest(count - 1);
  std::ranges::partial_sort_copy(weights, heaviest, std::greater());
  double rest = below_.back();
  std::size_t alone = 0;
  for (; alone < heaviest.size() && heaviest[alone] > rest / static_cast<double>(count - alone);
       ++alone)
    rest -= heaviest[alone];
  const double even = rest / static_cast<double>(count - alone);

  std::vector<double> below = {0};
  for (const double weight : weights) below.push_back(below.back() + std::min(weight, even));
  std::vector<Key> cuts;
  std::size_t previous = 0;
  for (std::size_t cut = 1; cut < count; ++cut) {
    const double target =
        below[previous] + (below.back() - below[previous]) / static_cast<double>(count - cut + 1);
    auto index = static_cast<std::size_t>(std::ranges::lower_bound(below, target) - below.begin());
    if (index > 0 && (index == below.size() || target - below[index - 1] < below[index] - target))
      --index;
    previous = std::clamp(index, previous + 1, keys_.size() - (count - cut));
    cuts.push_back(keys_[previous]);
  }
  return cuts;
}

double KeyWeights::largest_share(const std::vector<Key>& split_keys) const {
  double largest = 0;
  double before = 0;
  for (const Key& key : split_keys) {
    const double below = below_[std::ranges::lower_bound(keys_, key) - keys_.begin()];
    largest = std::max(largest, below - std::exchange(before, below));
  }
  return std::max(largest, below_.back() - before) / below_.back();
}

std::pair<Key, double> KeyWeights::heaviest() const {
  std::size_t best = 0;
  for (std::size_t i = 1; i < keys_.size(); ++i) {
    if (below_[i + 1] - below_[i] > below_[best + 1] - below_[best]) best = i;
  }
  return {keys_[best], (below_[best + 1] - below_[best]) / below_.back()};
}

}  // namespace splitsim
