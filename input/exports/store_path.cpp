#include "input/exports/store_path.h"

#include <algorithm>
#include <array>

#include "input/exports/format.h"

namespace splitsim {

std::optional<StorePath> parse_store_path(std::string_view path) {
  constexpr std::array<std::string_view, 5> kElsewhere = {".hbase-snapshot", ".Trash", "mobdir",
                                                          "MasterData", "corrupt"};
  std::array<std::string_view, 4> above;  // the nearest first
  std::optional<StorePath> before_namespaces;
  while (!path.empty()) {
    const std::size_t slash = std::min(path.size(), path.find('/'));
    const std::string_view step = path.substr(0, slash);
    path.remove_prefix(std::min(path.size(), slash + 1));
    if (is_encoded_name(step)) {
      if (above[2] == "data") {
        if (above[3] == ".tmp" || std::ranges::count(kElsewhere, above[3]) > 0) return std::nullopt;
        return StorePath{above[1], above[0], step, path, above[3] == "archive"};
      }
      if (!before_namespaces && std::ranges::count(kElsewhere, above[1]) == 0)
        before_namespaces = {"default", above[0], step, path, above[1] == ".archive"};
    }
    if (step == kElsewhere[0] || step == kElsewhere[1]) return std::nullopt;
    above = {step, above[0], above[1], above[2]};
  }
  return before_namespaces;
}

}  // namespace splitsim
