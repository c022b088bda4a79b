#include "workloads/replay/key_router.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace splitsim {
namespace {

// The entry at which the way to a leaf last went right.
std::size_t entry_before(std::size_t leaf) { return leaf >> (std::countr_zero(leaf) + 1); }

}  // namespace

KeyRouter::KeyRouter(std::vector<std::string_view> boundaries)
    : boundaries_(std::move(boundaries)) {
  nodes_.push_back({.end_boundary = static_cast<std::uint32_t>(boundaries_.size())});
  if (boundaries_.empty()) {
    nodes_[0].words = 1;
    words_ = {0};
    groups_ = {{}};
  }
  for (std::size_t index = 0; index < nodes_.size() && !boundaries_.empty(); ++index)
    fill_node(index);
  plant_root_tree();
}

// It holds each word less one, so that a search ends at the leaf of the last that is not above. The
// first word is in entry 0, outside the tree.
void KeyRouter::plant_root_tree() {
  std::size_t leaves = 1;
  while (leaves < nodes_[0].words) leaves *= 4;
  root_tree_.assign(leaves, ~std::uint64_t{0});
  for (std::size_t rank = 0; rank < nodes_[0].words; ++rank) {
    root_tree_[entry_before(leaves + rank)] = words_[rank] - 1;
    boundaries_below_.push_back(groups_[rank].first_boundary);
  }
  boundaries_below_.push_back(nodes_[0].end_boundary);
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

// Two levels at a time for all words, so that none waits for its last step.
inline void KeyRouter::search_root(std::span<const std::uint64_t> words,
                                   Batch<std::size_t>& found) const {
  const auto down = [tree = root_tree_.data()](std::size_t entry, std::uint64_t word) {
    const std::size_t right = entry + static_cast<std::size_t>(tree[entry] < word);
    // Left alone, GCC sets a register to the comparison's result, which takes twice the steps.
    asm("" : "+r"(entry));
    return entry + right;
  };
  const std::size_t leaves = root_tree_.size();
  found.fill(1);
  for (std::size_t width = 1; width < leaves; width *= 4) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < words.size(); ++i)
      found[i] = down(down(found[i], words[i]), words[i]);
  }
}

inline void KeyRouter::narrow(std::span<Descent> descents, std::uint32_t most_words) const {
  const std::uint64_t* const words = words_.data();
  for (; most_words > 1; most_words -= most_words / 2) {
    for (Descent& each : descents) {
      const std::uint32_t half = each.left / 2;
      each.found += half & -static_cast<std::uint32_t>(words[each.found + half] <= each.word);
      each.left -= half;
    }
  }
}

void KeyRouter::find(std::span<const std::string_view> keys,
                     std::span<std::uint32_t> ranges) const {
  Batch<Descent> descents;
  std::size_t busy = 0;
  const auto lies_outside = [&](std::uint32_t key, const Node& node) {
    const int order = compare_shared_prefix(node, keys[key]);
    if (order != 0) ranges[key] = order < 0 ? node.first_boundary : node.end_boundary;
    return order != 0;
  };
  const auto arrive = [&](std::uint32_t key, std::uint64_t word, std::size_t place) {
    const Group& group = groups_[place];
    if (words_[place] != word) {
      ranges[key] = words_[place] < word ? group.end_boundary : group.first_boundary;
    } else if (group.node == 0) {
      ranges[key] = search(group, keys[key]);
    } else if (const Node& node = nodes_[group.node]; !lies_outside(key, node)) {
      Descent& next = descents[busy++];
      next.word = key_word(keys[key], node.offset);
      next.found = node.first_word;
      next.left = node.words;
      next.key = key;
    }
  };

  const Node root = nodes_[0];
  Batch<std::uint64_t> words;
  Batch<std::size_t> found;
  for (std::size_t i = 0; i < keys.size(); ++i) words[i] = key_word(keys[i], root.offset);
  search_root(std::span(words).first(keys.size()), found);
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    if (lies_outside(i, root)) continue;
    // Most keys end here, and need no more memory than this.
    const std::size_t rank = found[i] - root_tree_.size();
    const std::uint64_t nearest = root_tree_[entry_before(found[i])] + 1;
    if (nearest != words[i]) {
      ranges[i] = boundaries_below_[rank + (nearest < words[i] ? 1 : 0)];
    } else {
      arrive(i, words[i], rank);
    }
  }
  while (busy > 0) {
    const std::span<Descent> going = std::span(descents).first(std::exchange(busy, 0));
    narrow(going, std::ranges::max(going, {}, &Descent::left).left);
    for (const Descent& each : going) arrive(each.key, each.word, each.found);
  }
}

}  // namespace splitsim
