#include "input/text/dotted_keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "input/limits.h"

namespace splitsim {
namespace {

// The last place of the string that opens at `open`.
std::size_t string_end(std::string_view toml, std::size_t open) {
  const char quote = toml[open];
  const std::string triple(3, quote);
  const std::size_t quotes = toml.substr(open).starts_with(triple) ? 3 : 1;
  for (std::size_t at = open + quotes; at < toml.size(); ++at) {
    if (toml[at] == '\\' && quote == '"') {
      ++at;
    } else if (toml[at] == quote && quotes == 1) {
      return at;
    } else if (toml[at] == quote && toml.substr(at).starts_with(triple)) {
      return std::min(toml.find_first_not_of(quote, at), toml.size()) - 1;
    }
  }
  return toml.size();
}

}  // namespace

void limit_dotted_keys(std::string_view toml, Origin start) {
  std::size_t dots = 0;
  for (std::size_t at = 0; at < toml.size(); ++at) {
    const char letter = toml[at];
    if (letter == '"' || letter == '\'') at = string_end(toml, at);
    if (letter == '#') at = std::min(toml.find('\n', at), toml.size()) - 1;
    if (letter == '\n' || letter == ',' || letter == '=') dots = 0;
    if (letter != '.' || ++dots <= limits::kNesting) continue;
    if (start.line > 0) start.line += std::ranges::count(toml.substr(0, at), '\n');
    throw InputError(start, fmt::format("values may nest at most {} deep", limits::kNesting));
  }
}

}  // namespace splitsim
