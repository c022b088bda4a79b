#include "sim/base/key.h"

#include <algorithm>

namespace splitsim {
namespace {

constexpr std::string_view kHexDigits = "0123456789ABCDEF";

}  // namespace

std::size_t KeyRange::shared_prefix() const { return common_prefix_length(start, end); }

KeyRange KeyRange::intersection(const KeyRange& other) const {
  return {std::max(start, other.start),
          other.end.empty() || !ends_after(other.end) ? end : other.end};
}

KeyRange KeyRange::hull(const KeyRange& other) const {
  const bool unbounded = end.empty() || other.end.empty();
  return {std::min(start, other.start), unbounded ? Key() : std::max(end, other.end)};
}

std::string print_key(std::string_view key) {
  const auto is_plain = [](unsigned char byte) {
    return byte >= ' ' && byte <= '~' && byte != '\\';
  };
  std::string text(key.begin(), std::ranges::find_if_not(key, is_plain));
  for (const char character : key.substr(text.size())) {
    const auto byte = static_cast<unsigned char>(character);
    if (is_plain(byte)) {
      text += character;
    } else {
      text += {'\\', 'x', kHexDigits[byte / 16], kHexDigits[byte % 16]};
    }
  }
  return text;
}

std::string print_range(const KeyRange& range) {
  return "['" + print_key(range.start) + "', '" + print_key(range.end) + "')";
}

std::optional<Key> parse_key(std::string_view text) {
  Key key;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!text.substr(i).starts_with("\\x")) {
      key += text[i];
      continue;
    }
    if (i + 3 >= text.size()) return std::nullopt;
    const std::size_t high = kHexDigits.find(text[i + 2]);
    const std::size_t low = kHexDigits.find(text[i + 3]);
    if (high == std::string_view::npos || low == std::string_view::npos) continue;
    key += static_cast<char>(high * 16 + low);
    i += 3;
  }
  return key;
}

std::optional<std::string> doubt_about_key(std::string_view text) {
  for (std::size_t at = text.find("\\x"); at != std::string_view::npos;
       at = text.find("\\x", at + 1)) {
    if (text.substr(at + 2, 2).find_first_not_of(kHexDigits) == std::string_view::npos) continue;
    return "HBase reads \\xHH as one byte only with upper-case digits, and otherwise just drops "
           "the backslash, as was done here";
  }
  return std::nullopt;
}

Key index_row(std::string_view last_of_block, std::string_view first_of_next) {
  if (last_of_block >= first_of_next) return Key(first_of_next);
  const std::size_t shared = common_prefix_length(last_of_block, first_of_next);
  const char next =
      shared == last_of_block.size() ? '\0' : static_cast<char>(last_of_block[shared] + 1);
  return Key(last_of_block.substr(0, shared)) + next;
}

}  // namespace splitsim
