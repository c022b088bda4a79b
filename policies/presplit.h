// Split keys for a new table, as HBase's RegionSplitter and Admin compute them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/base/input_error.h"
#include "sim/base/key.h"

namespace splitsim {

struct PresplitRequest {
  std::string algorithm;  // hex, decimal, uniform or range
  int regions;
  std::optional<Key> first;  // range needs both; the others have defaults
  std::optional<Key> last;
  Origin origin;
};

// regions - 1 ascending keys. Throws InputError where HBase refuses.
std::vector<Key> presplit(const PresplitRequest& request);

}  // namespace splitsim
