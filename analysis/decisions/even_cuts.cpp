#include "analysis/decisions/even_cuts.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace splitsim {
namespace {

// The shortest key within a hundredth of a piece of `bytes`, or as near as the marks are.
Key cut_near(const DataProfile& profile, double bytes, double piece) {
  const auto& marks = profile.marks;
  const auto above =
      std::ranges::lower_bound(marks, bytes + piece / 100, {}, &DataProfile::Mark::bytes_below);
  const auto below =
      std::ranges::lower_bound(marks, bytes - piece / 100, {}, &DataProfile::Mark::bytes_below);
  const Key& high = (above == marks.end() ? marks.back() : *above).key;
  const Key& low = (below == marks.begin() ? marks.front() : below[-1]).key;
  return high.substr(0, common_prefix_length(low, high) + 1);
}

double bytes_below(const DataProfile& profile, const Key& key) {
  const auto mark = std::ranges::lower_bound(profile.marks, key, {}, &DataProfile::Mark::key);
  return mark == profile.marks.end() ? profile.bytes : mark->bytes_below;
}

}  // namespace

std::vector<Key> even_cuts(const DataProfile& profile, int pieces, const std::vector<Key>& starts) {
  std::vector<Key> cuts;
  for (std::size_t i = 0; i < starts.size() && profile.bytes > 0; ++i) {
    const KeyRange range{starts[i], i + 1 < starts.size() ? starts[i + 1] : Key()};
    const double from = bytes_below(profile, range.start);
    const double bytes =
        (range.end.empty() ? profile.bytes : bytes_below(profile, range.end)) - from;
    const double parts = std::ceil(pieces * bytes / profile.bytes - 0.05);
    for (int part = 1; part < parts; ++part) {
      Key key = cut_near(profile, from + bytes * part / parts, bytes / parts);
      if (key > range.start && range.contains(key) && (cuts.empty() || key > cuts.back()))
        cuts.push_back(std::move(key));
    }
  }
  return cuts;
}

}  // namespace splitsim
