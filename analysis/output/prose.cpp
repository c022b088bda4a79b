#include "analysis/output/prose.h"

#include <fmt/format.h>

namespace splitsim {
namespace {

constexpr std::size_t kWidth = 100;

}  // namespace

std::vector<std::string_view> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string_view> lines;
  while (text.size() > width) {
    const std::size_t space = std::min(text.rfind(' ', width), text.find(' ', width));
    if (space == std::string_view::npos) break;
    lines.push_back(text.substr(0, space));
    text.remove_prefix(space + 1);
  }
  lines.push_back(text);
  return lines;
}

std::string paragraph(std::string_view topic, std::string_view text, std::size_t indent) {
  return fmt::format("{:{}}{}\n", topic, indent,
                     fmt::join(wrapped(text, kWidth - indent), "\n" + std::string(indent, ' ')));
}

std::string to_terminal_text(const std::vector<Passage>& passages) {
  constexpr std::size_t kDeepestIndent = 24;
  std::string text;
  for (const Passage& passage : passages) {
    if (passage.findings.empty()) continue;
    std::size_t indent = kIndent;
    for (const Finding& finding : passage.findings) {
      if (finding.topic.size() + 4 <= kDeepestIndent)
        indent = std::max(indent, finding.topic.size() + 4);
    }
    text += paragraph("", passage.title, 0);
    for (const Finding& finding : passage.findings) {
      const bool fits = finding.topic.size() + 4 <= indent;
      text += (fits ? "" : "  " + finding.topic + "\n") +
              paragraph(fits ? "  " + finding.topic : "", finding.text, indent);
    }
    text += "\n";
  }
  return text;
}

// Columns that do not fit beside the others follow below them.
std::string to_terminal_text(const Grid& grid) {
  constexpr std::size_t kWidestGrid = 120;
  std::vector<std::size_t> widths(grid[0].size());
  for (const auto& row : grid) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size() + 2);
  }
  std::string text;
  for (std::size_t first = 1, end = 1; first < widths.size(); first = end) {
    for (std::size_t used = widths[0];
         end < widths.size() && (end == first || used + widths[end] <= kWidestGrid);)
      used += widths[end++];
    for (const auto& row : grid) {
      text += fmt::format("{:{}}", row[0], widths[0] - 2);
      for (std::size_t i = first; i < end; ++i) text += fmt::format("{:>{}}", row[i], widths[i]);
      text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    text += "\n";
  }
  return text;
}

}  // namespace splitsim
