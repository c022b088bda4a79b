#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>

#include "workloads/flow/key_field.h"
#include "workloads/stored/distribution.h"

namespace splitsim {
namespace {

std::string characters_from(int first, int last) {
  std::string characters(last - first + 1, '\0');
  std::iota(characters.begin(), characters.end(), static_cast<char>(first));
  return characters;
}

// After what its ends share, a key is a number in the alphabet's digits.
class Spread final : public Distribution {
 public:
  Spread(const KeyRange& range, const Alphabet& alphabet)
      : range_(range),
        prefix_(range.start.substr(0, common_prefix_length(range.start, range.end))),
        digits_(symbols_field(alphabet.characters,
                              static_cast<std::size_t>(48 / std::log2(static_cast<double>(
                                                                alphabet.characters.size()))))),
        low_(position(range.start)),
        high_(range.end.empty() ? 1 : position(range.end)) {
    // The ends can be so close, or so far outside the alphabet, that only longer keys fit between.
    if (high_ - low_ < 1e-7 && !range.end.starts_with(range.start)) {
      prefix_ = range.start;
      low_ = 0;
      high_ = 1;
    }
  }

  double share_below(std::string_view key) const override {
    if (key <= range_.start) return 0;
    if (!range_.ends_after(key) || high_ <= low_) return 1;
    return std::clamp((position(key) - low_) / (high_ - low_), 0.0, 1.0);
  }

  Key row_at(double share) const override {
    Key row = prefix_;
    digits_->append(std::min(kLastShare, std::lerp(low_, high_, share)), row);
    return range_.contains(row) ? row : range_.start;
  }

 private:
  double position(std::string_view key) const {
    return key.starts_with(prefix_) ? digits_->match(key.substr(prefix_.size())).below : 1;
  }

  KeyRange range_;
  Key prefix_;
  FieldRef digits_;
  double low_;
  double high_;
};

}  // namespace

const Alphabet& alphabet_of(const std::vector<std::string_view>& keys) {
  static const std::string kDigits = characters_from('0', '9');
  static const std::array<Alphabet, 7> kAlphabets = {{
      {"decimal digits", kDigits},
      {"hex digits", kDigits + characters_from('a', 'f')},
      {"lower-case letters", characters_from('a', 'z')},
      {"digits and lower-case letters", kDigits + characters_from('a', 'z')},
      {"digits and letters", kDigits + characters_from('A', 'Z') + characters_from('a', 'z')},
      {"printable characters", characters_from(' ', '~')},
      {"bytes", characters_from(0, 255)},
  }};
  std::array<bool, 256> seen{};
  for (const std::string_view key : keys) {
    for (const char character : key.substr(0, std::max<std::size_t>(2, key.size()) - 1))
      seen.at(static_cast<unsigned char>(character)) = true;
  }
  const auto count = std::ranges::count(seen, true);
  if (count == 0) return kAlphabets[1];
  return *std::ranges::find_if(kAlphabets, [&](const Alphabet& alphabet) {
    return std::ranges::count_if(alphabet.characters, [&](char character) {
             return seen.at(static_cast<unsigned char>(character));
           }) == count;
  });
}

DistributionRef spread_over(const KeyRange& range, const Alphabet& alphabet) {
  return std::make_shared<Spread>(range, alphabet);
}

}  // namespace splitsim
