#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace splitsim {

// A row key: any bytes. Strings compare as unsigned bytes, which is HBase's order.
using Key = std::string;

// The keys from `start` up to but excluding `end`. An empty `end` stands above every key.
struct KeyRange {
  Key start;
  Key end;

  bool ends_after(std::string_view key) const { return end.empty() || key < end; }
  bool contains(std::string_view key) const { return key >= start && ends_after(key); }
  bool overlaps(const KeyRange& other) const {
    return ends_after(other.start) && other.ends_after(start);
  }
  // How many bytes all its keys have in common at their start, at least.
  std::size_t shared_prefix() const;
  KeyRange intersection(const KeyRange& other) const;
  // The smallest range that holds both.
  KeyRange hull(const KeyRange& other) const;

  bool operator==(const KeyRange&) const = default;
};

// HBase's printable spelling, with \xHH for the backslash and every byte outside ASCII text.
std::string print_key(std::string_view key);

// For people: "['a', 'm')", with '' for an open end as in HBase's shell.
std::string print_range(const KeyRange& range);

// Undoes print_key as HBase does: \xHH needs upper-case digits, or else only the backslash
// vanishes. Other bytes stand for themselves. Empty if the text ends inside an escape.
std::optional<Key> parse_key(std::string_view text);

// Why text that parse_key() accepts may not mean what its author thought, if so.
std::optional<std::string> doubt_about_key(std::string_view text);

inline std::size_t common_prefix_length(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

// Eight bytes from `offset` on, padded with zeros, as a number that sorts as they do.
inline std::uint64_t key_word(std::string_view key, std::size_t offset) {
  std::uint64_t word = 0;
  if (offset + sizeof word <= key.size()) [[likely]] {
    std::memcpy(&word, key.data() + offset, sizeof word);
    return std::endian::native == std::endian::little ? __builtin_bswap64(word) : word;
  }
  for (std::size_t i = offset; i < key.size(); ++i)
    word |= std::uint64_t{static_cast<unsigned char>(key[i])} << (56 - 8 * (i - offset));
  return word;
}

// The shortened row that an HFile's index holds between two data blocks.
Key index_row(std::string_view last_of_block, std::string_view first_of_next);

}  // namespace splitsim
