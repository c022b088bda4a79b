#include "analysis/output/paragraph.h"

#include <fmt/format.h>

#include <algorithm>

namespace splitsim {

std::string paragraph(std::string_view topic, std::string_view text) {
  constexpr std::size_t kWidth = 100;
  std::string lines = fmt::format("{:{}}", topic, kIndent);
  while (text.size() > kWidth - kIndent) {
    const std::size_t space =
        std::min(text.rfind(' ', kWidth - kIndent), text.find(' ', kWidth - kIndent));
    if (space == std::string_view::npos) break;
    lines += fmt::format("{}\n{:{}}", text.substr(0, space), "", kIndent);
    text.remove_prefix(space + 1);
  }
  return lines + std::string(text) + "\n";
}

}  // namespace splitsim
