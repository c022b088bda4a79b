#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "workloads/flow/key_field.h"
#include "workloads/flow/zipf.h"

namespace splitsim {
namespace {

class Ranks final : public KeyField {
 public:
  Ranks(std::uint64_t count, double skew)
      : zipf_(count, skew), width_(std::to_string(count - 1).size()) {}

  Value match(std::string_view text) const override {
    const auto [rank, matches] = match_decimal(text, width_);
    if (rank >= zipf_.count()) return {1};
    return matches ? Value{zipf_.below(rank), zipf_.weight(rank), width_}
                   : Value{zipf_.below(rank)};
  }

  Value append(double share, Key& key) const override {
    const std::uint64_t rank = zipf_.rank_at(share);
    append_decimal(rank, width_, key);
    return {zipf_.below(rank), zipf_.weight(rank), width_};
  }

  Spectrum spectrum() const override { return zipf_.spectrum(0, zipf_.count()); }
  Spectrum spectrum_below(std::string_view text) const override {
    return zipf_.spectrum(0, std::min(zipf_.count(), match_decimal(text, width_).below));
  }
  double mean_length() const override { return static_cast<double>(width_); }

 private:
  Zipf zipf_;
  std::size_t width_;
};

// The heavy ranks are hashed one by one. The light ones are spread evenly between them.
class HashedRanks final : public KeyField {
 public:
  HashedRanks(const Zipf& zipf, Random hash) {
    const std::uint64_t heavy = std::min<std::uint64_t>(zipf.count(), 16384);
    WeightedKeys keys;
    for (std::uint64_t rank = 0; rank < heavy; ++rank)
      keys.emplace_back(fmt::format("{:016x}", hash()), zipf.weight(rank));
    heavy_share_ = zipf.below(heavy);
    light_spectrum_ = zipf.spectrum(heavy, zipf.count());
    heavy_ = choice_field(keys);
    std::ranges::sort(keys);
    for (const auto& [key, weight] : keys)
      heavy_keys_.push_back({key, heavy_->match(key), match(key).below});
  }

  Value match(std::string_view text) const override {
    const Value heavy = heavy_->match(text);
    return {heavy_share_ * heavy.below + (1 - heavy_share_) * light_->match(text).below,
            heavy_share_ * heavy.weight, kLength};
  }

  Value append(double share, Key& key) const override {
    const auto next = std::ranges::upper_bound(heavy_keys_, share, {}, &HeavyKey::below);
    double heavy_below = 0;
    if (next != heavy_keys_.begin()) {
      const HeavyKey& last = next[-1];
      const double weight = heavy_share_ * last.among_heavy.weight;
      if (share < last.below + weight || heavy_share_ >= 1) {
        key += last.key;
        return {last.below, weight, kLength};
      }
      heavy_below = heavy_share_ * last.among_heavy.below + weight;
    }
    light_->append(std::clamp((share - heavy_below) / (1 - heavy_share_), 0.0, kLastShare), key);
    return {share, 0, kLength};
  }

  Spectrum spectrum() const override { return blend(heavy_->spectrum(), 1); }
  Spectrum spectrum_below(std::string_view text) const override {
    return blend(heavy_->spectrum_below(text), light_->match(text).below);
  }
  double mean_length() const override { return kLength; }

 private:
  static constexpr std::size_t kLength = 16;

  struct HeavyKey {
    Key key;
    Value among_heavy;
    double below;
  };

  Spectrum blend(const Spectrum& heavy, double share_of_light) const {
    Spectrum all = heavy * Spectrum::uniform(1, heavy_share_);
    all.add(light_spectrum_, share_of_light);
    return all;
  }

  FieldRef heavy_;
  FieldRef light_ = hex_field(kLength);
  double heavy_share_;
  Spectrum light_spectrum_;
  std::vector<HeavyKey> heavy_keys_;
};

}  // namespace

FieldRef ranks_field(std::uint64_t count, double skew) {
  return std::make_shared<Ranks>(count, skew);
}

FieldRef hashed_ranks_field(std::uint64_t count, double skew, Random hash) {
  return std::make_shared<HashedRanks>(Zipf(count, skew), hash);
}

DecimalMatch match_decimal(std::string_view text, std::size_t width) {
  constexpr std::uint64_t kMost = std::numeric_limits<std::uint64_t>::max();
  DecimalMatch match{0, true};
  for (std::size_t i = 0; i < width; ++i) {
    const int digit = i < text.size() ? static_cast<unsigned char>(text[i]) - '0' : -1;
    const auto counted = static_cast<std::uint64_t>(match.matches ? std::clamp(digit, 0, 10) : 0);
    if (match.below > (kMost - counted) / 10) return {kMost, false};
    match.below = 10 * match.below + counted;
    match.matches &= digit >= 0 && digit <= 9;
  }
  return match;
}

void append_decimal(std::uint64_t number, std::size_t width, Key& key) {
  fmt::format_to(std::back_inserter(key), "{:0{}}", number, width);
}

}  // namespace splitsim
