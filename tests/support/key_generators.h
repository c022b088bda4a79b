#pragma once

// Key templates written out by hand, one key at a time, as a model for the flow's arithmetic.

#include <functional>
#include <random>
#include <string>
#include <vector>

namespace splitsim {

// The default start_time, 2027-01-01T00:00:00Z.
constexpr std::int64_t kEpochMilliseconds = 1'798'761'600'000;

struct KeyGenerator {
  std::string key_template;
  // The key of a stream's write of this number, at this time since 1970.
  std::function<std::string(std::mt19937_64&, std::int64_t write, std::int64_t milliseconds)> draw;
  // The generator's hash is not the model's, so only counts can be compared, and no places.
  bool hashes = false;
};

// Between them they have every part of a template but {pick}.
const std::vector<KeyGenerator>& key_generators();

}  // namespace splitsim
