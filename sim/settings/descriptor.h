// Settings as the user wrote them, before HBase's precedence and parsing apply.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/base/input_error.h"

namespace splitsim {

// The MAX_FILESIZE of a table that leaves its splits to a managed splitter.
constexpr std::int64_t kMaximumOutOfReach = std::int64_t{1} << 50;

struct Definition {
  std::string value;
  Origin origin;
};

// One level of settings by name: a site's configuration, or a descriptor's values.
using Properties = std::map<std::string, Definition, std::less<>>;

struct FamilyDescriptor {
  std::string name;
  Properties values;
  std::optional<double> compression_ratio = std::nullopt;  // stored over raw bytes
};

struct TableDescriptor {
  std::string name;
  Properties attributes;
  std::vector<FamilyDescriptor> families;
};

}  // namespace splitsim
