// Split keys for a new table, as HBase's RegionSplitter and Admin compute them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/base/input_error.h"
#include "sim/base/key.h"

namespace splitsim {

struct PresplitRequest {
  std::string algorithm;  // hex, decimal, uniform, range or base64
  int regions;
  std::optional<Key> first;  // range needs both; the others have defaults
  std::optional<Key> last;
  Origin origin;
};

// regions - 1 ascending keys. Throws InputError where HBase refuses.
std::vector<Key> presplit(const PresplitRequest& request);

// The largest region's share of keys that are spread evenly over what the algorithm expects.
double largest_share_of_even_keys(const PresplitRequest& request);

// Where a rolling split cuts a region. Empty if the algorithm cannot read its keys as numbers.
std::optional<Key> arithmetic_middle(const std::string& algorithm, const KeyRange& range);

}  // namespace splitsim
