#include "workloads/replay/key_router.h"

#include <algorithm>
#include <array>
#include <utility>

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
  node.shared_word = key_word(first, node.compared);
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

std::uint32_t KeyRouter::search(const Group& group, std::string_view key) const {
  const auto all = boundaries_.begin();
  return static_cast<std::uint32_t>(
      std::upper_bound(all + group.first_boundary, all + group.end_boundary, key) - all);
}

inline int KeyRouter::compare_shared_prefix(const Node& node, std::string_view key) const {
  const std::size_t length = node.offset - node.compared;
  if (length == 0) return 0;
  if (length <= 8 && key.size() >= node.offset &&
      (key_word(key, node.compared) ^ node.shared_word) >> (64 - 8 * length) == 0)
    return 0;
  return key.substr(std::min<std::size_t>(node.compared, key.size()), length)
      .compare(boundaries_[node.first_boundary].substr(node.compared, length));
}

// Here all have as many words left, so a few lanes at a time fit in registers.
inline void KeyRouter::narrow_at_root(std::span<Lane> lanes) const {
  constexpr std::size_t kAtOnce = 8;
  const std::uint64_t* const words = words_.data();
  for (; lanes.size() >= kAtOnce; lanes = lanes.subspan(kAtOnce)) {
    std::array<const std::uint64_t*, kAtOnce> found;
    found.fill(words);
    for (std::size_t left = nodes_[0].words; left > 1; left -= left / 2) {
#pragma GCC unroll kAtOnce
      for (std::size_t i = 0; i < kAtOnce; ++i) {
        const std::uint64_t* const middle = found[i] + left / 2;
        found[i] = *middle <= lanes[i].word ? middle : found[i];
      }
    }
#pragma GCC unroll kAtOnce
    for (std::size_t i = 0; i < kAtOnce; ++i)
      lanes[i].found = static_cast<std::uint32_t>(found[i] - words);
  }
  narrow(lanes, nodes_[0].words);
}

inline void KeyRouter::narrow(std::span<Lane> lanes, std::uint32_t most_words) const {
  const std::uint64_t* const words = words_.data();
  for (; most_words > 1; most_words -= most_words / 2) {
    for (Lane& lane : lanes) {
      const std::uint32_t half = lane.left / 2;
      lane.found += half & -static_cast<std::uint32_t>(words[lane.found + half] <= lane.word);
      lane.left -= half;
    }
  }
}

void KeyRouter::find(std::span<const std::string_view> keys,
                     std::span<std::uint32_t> ranges) const {
  std::array<Lane, kBatch> lanes;
  for (std::uint32_t i = 0; i < keys.size(); ++i) lanes[i] = {.key = i};
  for (std::size_t busy = keys.size(); busy > 0;) {
    std::uint32_t most_words = 0;
    for (const Lane lane : std::span(lanes).first(std::exchange(busy, 0))) {
      const Node& node = nodes_[lane.node];
      if (const int order = compare_shared_prefix(node, keys[lane.key]); order != 0) {
        ranges[lane.key] = order < 0 ? node.first_boundary : node.end_boundary;
        continue;
      }
      lanes[busy++] = {key_word(keys[lane.key], node.offset), node.first_word, node.words, lane.key,
                       lane.node};
      most_words = std::max(most_words, node.words);
    }
    const std::span<Lane> searching = std::span(lanes).first(busy);
    lanes[0].node == 0 ? narrow_at_root(searching) : narrow(searching, most_words);
    for (const Lane lane : std::span(lanes).first(std::exchange(busy, 0))) {
      const Group& group = groups_[lane.found];
      const std::uint64_t word = words_[lane.found];
      if (word != lane.word) {
        ranges[lane.key] = word < lane.word ? group.end_boundary : group.first_boundary;
      } else if (group.node == 0) {
        ranges[lane.key] = search(group, keys[lane.key]);
      } else {
        lanes[busy++] = {.key = lane.key, .node = group.node};
      }
    }
  }
}

}  // namespace splitsim
