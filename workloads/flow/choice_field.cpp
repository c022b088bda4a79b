#include <algorithm>
#include <map>
#include <memory>

#include "workloads/flow/key_field.h"

namespace splitsim {
namespace {

class Choice final : public KeyField {
 public:
  explicit Choice(WeightedKeys keys) {
    std::ranges::sort(keys);
    for (auto& [key, weight] : keys) {
      mean_length_ += weight * static_cast<double>(key.size());
      if (keys_.empty() || keys_.back() != key) {
        keys_.push_back(std::move(key));
        below_.push_back(below_.back());
      }
      below_.back() += weight;
    }
    const double total = below_.back();
    mean_length_ /= total;
    for (double& share : below_) share /= total;
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      Bucket& bucket = buckets_[Spectrum::bucket_of(value(i).weight)];
      bucket.members.push_back(i);
      bucket.weight_before.push_back(bucket.weight_before.back() + value(i).weight);
    }
  }

  Value match(std::string_view text) const override {
    const std::size_t index = count_below(text);
    return index < keys_.size() && text.starts_with(keys_[index]) ? value(index)
                                                                  : Value{below_[index]};
  }

  Value append(double share, Key& key) const override {
    const auto after =
        static_cast<std::size_t>(std::ranges::upper_bound(below_, share) - below_.begin());
    const std::size_t index = std::min(after, keys_.size()) - 1;
    key += keys_[index];
    return value(index);
  }

  Spectrum spectrum() const override { return spectrum_of_first(keys_.size()); }
  Spectrum spectrum_below(std::string_view text) const override {
    return spectrum_of_first(count_below(text));
  }
  double mean_length() const override { return mean_length_; }

 private:
  struct Bucket {
    std::vector<std::size_t> members;
    std::vector<double> weight_before = {0};
  };

  Value value(std::size_t index) const {
    return {below_[index], below_[index + 1] - below_[index], keys_[index].size()};
  }

  // Of several keys that the text begins with, only the longest can count as its match.
  std::size_t count_below(std::string_view text) const {
    const auto after = static_cast<std::size_t>(std::upper_bound(keys_.begin(), keys_.end(), text) -
                                                keys_.begin());
    return after > 0 && text.starts_with(keys_[after - 1]) ? after - 1 : after;
  }

  Spectrum spectrum_of_first(std::size_t count) const {
    Spectrum spectrum;
    for (const auto& [index, bucket] : buckets_) {
      const auto keys = std::ranges::lower_bound(bucket.members, count) - bucket.members.begin();
      spectrum.add(index, static_cast<double>(keys), bucket.weight_before[keys]);
    }
    return spectrum;
  }

  std::vector<Key> keys_;
  std::vector<double> below_ = {0};
  std::map<int, Bucket> buckets_;
  double mean_length_ = 0;
};

}  // namespace

FieldRef choice_field(WeightedKeys keys) { return std::make_shared<Choice>(std::move(keys)); }

}  // namespace splitsim
