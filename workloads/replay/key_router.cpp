#include "workloads/replay/key_router.h"

#include <algorithm>

namespace splitsim {

KeyRouter::KeyRouter(std::vector<std::string_view> boundaries)
    : boundaries_(std::move(boundaries)) {
  nodes_.push_back({.end_boundary = static_cast<std::uint32_t>(boundaries_.size())});
  if (boundaries_.empty()) {
    nodes_[0].words = 1;
    words_ = {0};
    groups_ = {{}};
    return;
  }
  for (std::size_t index = 0; index < nodes_.size(); ++index) fill_node(index);
}

void KeyRouter::fill_node(std::size_t index) {
  Node node = nodes_[index];
  const std::string_view first = boundaries_[node.first_boundary];
  node.offset =
      static_cast<std::uint32_t>(common_prefix_length(first, boundaries_[node.end_boundary - 1]));
  // Skipping a few bytes costs more than it saves.
  if (node.offset < node.compared + 4) node.offset = node.compared;
  node.first_word = static_cast<std::uint32_t>(words_.size());
  for (std::uint32_t begin = node.first_boundary, end = begin; begin < node.end_boundary;
       begin = end) {
    const std::uint64_t word = key_word(boundaries_[begin], node.offset);
    while (end < node.end_boundary && key_word(boundaries_[end], node.offset) == word) ++end;
    words_.push_back(word);
    groups_.push_back({begin, end, 0});
    // A word that ends in a zero byte may stand for a shorter key, which only whole keys tell
    // apart.
    if (end - begin > 1 && (word & 0xFF) != 0) {
      groups_.back().node = static_cast<std::uint32_t>(nodes_.size());
      nodes_.push_back({.compared = node.offset + 8, .first_boundary = begin, .end_boundary = end});
    }
  }
  node.words = static_cast<std::uint32_t>(words_.size()) - node.first_word;
  nodes_[index] = node;
}

std::size_t KeyRouter::search(const Group& group, std::string_view key) const {
  const auto all = boundaries_.begin();
  return static_cast<std::size_t>(
      std::upper_bound(all + group.first_boundary, all + group.end_boundary, key) - all);
}

}  // namespace splitsim
