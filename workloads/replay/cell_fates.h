// Which of a sample's cells hide which.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "workloads/replay/key_sample.h"

namespace splitsim {

struct Versions {
  // For each write, the versions of its column that are newer; or one of these two.
  static constexpr int kSameTimestamp = -1;  // as a newer one, so it is no version
  static constexpr int kMarker = -2;
  std::span<const int> newer;
  std::size_t rows = 0;
  int most = 0;  // of one column
};

// The result is valid until the thread's next call.
Versions count_versions(const KeySample& sample, bool has_columns);

// For each write, whether it is a put that a later marker covers.
std::vector<bool> find_deleted(const KeySample& sample);

}  // namespace splitsim
