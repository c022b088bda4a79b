#pragma once

#include <string>
#include <string_view>

namespace splitsim {

constexpr std::size_t kIndent = 10;

// Text wrapped for a terminal, with its topic in the margin.
std::string paragraph(std::string_view topic, std::string_view text);

}  // namespace splitsim
