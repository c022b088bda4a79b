#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "sim/base/key.h"

namespace splitsim {

// Finds the range that holds a key. It compares eight bytes at a time without branching, and skips
// what neighbouring boundaries have in common, so keys with long shared prefixes are as quick.
class KeyRouter {
 public:
  // `boundaries` ascend, and must outlive the router. Range i ends at boundary i.
  explicit KeyRouter(std::vector<std::string_view> boundaries);

  std::size_t range_of(std::string_view key) const {
    for (const Node* node = nodes_.data();;) {
      if (node->offset > node->compared) {
        const int order = compare_shared_prefix(*node, key);
        if (order != 0) return order < 0 ? node->first_boundary : node->end_boundary;
      }
      const std::uint64_t word = key_word(key, node->offset);
      const std::uint64_t* found = &words_[node->first_word];
      for (std::size_t count = node->words; count > 1;) {
        const std::size_t half = count / 2;
        found += found[half] <= word ? half : 0;
        count -= half;
      }
      const Group& group = groups_[static_cast<std::size_t>(found - words_.data())];
      if (*found != word) return *found < word ? group.end_boundary : node->first_boundary;
      if (group.node == 0) return search(group, key);
      node = &nodes_[group.node];
    }
  }

 private:
  // Boundaries that agree up to `offset`, told apart by the word there.
  struct Node {
    std::uint32_t compared;  // a key that gets here agrees with them this far
    std::uint32_t offset;
    std::uint32_t first_word;
    std::uint32_t words;
    std::uint32_t first_boundary;
    std::uint32_t end_boundary;
  };
  // The boundaries of a node that have the same word.
  struct Group {
    std::uint32_t first_boundary;
    std::uint32_t end_boundary;
    std::uint32_t node;  // or 0 if they are few
  };

  void fill_node(std::size_t index);
  int compare_shared_prefix(const Node& node, std::string_view key) const {
    const std::size_t length = node.offset - node.compared;
    return key.substr(std::min<std::size_t>(node.compared, key.size()), length)
        .compare(boundaries_[node.first_boundary].substr(node.compared, length));
  }
  std::size_t search(const Group& group, std::string_view key) const;

  std::vector<std::string_view> boundaries_;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> words_;
  std::vector<Group> groups_;
};

}  // namespace splitsim
