#pragma once

#include <array>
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

  static constexpr std::size_t kBatch = 64;

  // Of up to kBatch keys. They are searched in step, so that none waits for memory alone.
  void find(std::span<const std::string_view> keys, std::span<std::uint32_t> ranges) const;

 private:
  // Boundaries that agree up to `offset`, told apart by the word there.
  struct Node {
    std::uint32_t compared;  // a key that gets here agrees with them this far
    std::uint32_t offset;
    std::uint32_t first_word;
    std::uint32_t words;
    std::uint32_t first_boundary;
    std::uint32_t end_boundary;
    std::uint64_t shared_word;  // theirs at `compared`
  };
  // The boundaries of a node that have the same word.
  struct Group {
    std::uint32_t first_boundary;
    std::uint32_t end_boundary;
    std::uint32_t node;  // or 0 if they are few
  };

  // One key's way down.
  struct Descent {
    std::uint64_t word;
    std::uint32_t found;  // the first of the `left` words that may still be its
    std::uint32_t left;
    std::uint32_t key;
  };
  template <class Item>
  using Batch = std::array<Item, kBatch>;

  void fill_node(std::size_t index);
  void plant_root_tree();
  int compare_shared_prefix(const Node& node, std::string_view key) const;
  void search_root(std::span<const std::uint64_t> words, Batch<std::size_t>& found) const;
  void narrow(std::span<Descent> descents, std::uint32_t most_words) const;
  std::uint32_t search(const Group& group, std::string_view key) const;

  std::vector<std::string_view> boundaries_;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> words_;
  std::vector<Group> groups_;
  std::vector<std::uint64_t> root_tree_;         // the children of entry i are 2i and 2i + 1
  std::vector<std::uint32_t> boundaries_below_;  // each word of the root
};

}  // namespace splitsim
