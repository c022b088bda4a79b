#include "workloads/replay/key_router.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

namespace splitsim {
namespace {

// Few letters and shared stems give keys that prefix each other, or differ only in zero bytes.
Key random_key(std::mt19937& random, const std::vector<Key>& stems) {
  constexpr std::array kLetters = {'\0', '\1', 'a', '\x80', '\xFF'};
  Key key = stems[random() % stems.size()];
  if (random() % 3 == 0) key.resize(random() % (key.size() + 1));
  for (auto left = random() % 11; left > 0; --left) key += kLetters.at(random() % kLetters.size());
  return key;
}

TEST(KeyRouter, AgreesWithUpperBound) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<Key> stems = {Key(random() % 20, round % 2 == 0 ? 'p' : '\0')};
    std::set<Key> unique;
    for (int left = round; left > 0; --left) {
      stems.push_back(round % 3 == 0 ? stems[0] + random_key(random, stems)
                                     : random_key(random, stems));
      if (!stems.back().empty()) unique.insert(stems.back());
    }
    const std::vector<std::string_view> boundaries(unique.begin(), unique.end());
    const KeyRouter router(boundaries);
    for (int batch = 0; batch < 15; ++batch) {
      std::vector<Key> keys(1 + random() % KeyRouter::kBatch);
      for (Key& key : keys) key = random_key(random, stems);
      std::vector<std::uint32_t> ranges(keys.size());
      router.find(std::vector<std::string_view>(keys.begin(), keys.end()), ranges);
      for (std::size_t i = 0; i < keys.size(); ++i) {
        ASSERT_EQ(ranges[i], std::ranges::upper_bound(boundaries, keys[i]) - boundaries.begin())
            << print_key(keys[i]) << " in round " << round;
      }
    }
  }
}

}  // namespace
}  // namespace splitsim
