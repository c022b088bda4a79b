#pragma once

// Text with a little structure, which a terminal and a page both show.
#include <string>
#include <string_view>
#include <vector>

namespace splitsim {

// A few sentences on one topic.
struct Finding {
  std::string topic;
  std::string text;
};

struct Passage {
  std::string title;
  std::vector<Finding> findings;
};

// Rows of cells. The first row and the first column are headings.
using Grid = std::vector<std::vector<std::string>>;

constexpr std::size_t kIndent = 10;

// At least one line. A word that is longer than `width` stays whole.
std::vector<std::string_view> wrapped(std::string_view text, std::size_t width);

// Text wrapped for a terminal, with its topic in the margin.
std::string paragraph(std::string_view topic, std::string_view text, std::size_t indent = kIndent);
// Each followed by an empty line. Those without findings are left out.
std::string to_terminal_text(const std::vector<Passage>& passages);
std::string to_terminal_text(const Grid& grid);

}  // namespace splitsim
