#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace splitsim {

// A path at or below a region's folder: ROOT/[archive/]data/NAMESPACE/TABLE/REGION/FAMILY/FILE.
struct StorePath {
  std::string_view name_space = "default";
  std::string_view table;
  std::string_view region;
  std::string_view rest;  // below the region's folder
  bool is_archived = false;
};

// Empty for other paths, and for the copies of this layout that hold no table's live data.
std::optional<StorePath> parse_store_path(std::string_view path);

}  // namespace splitsim
