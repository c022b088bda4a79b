// A scenario's TOML as a plain tree in which every value knows where it was written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/input_error.h"

namespace splitsim {

struct Node {
  enum class Kind : std::uint8_t { kText, kNumber, kFlag, kList, kTable };

  Kind kind = Kind::kTable;
  std::string name;  // within the parent table
  std::string text;  // of any single value, a date too
  std::vector<Node> children;
  Origin origin;

  const Node* find(std::string_view child) const;
  Node* find(std::string_view child);
  // Adds the child, in place of any of its name.
  Node& put(Node child);
  void remove(std::string_view child);
  // Those of a list, which a scenario may leave out or give as its only entry.
  std::vector<Node>& entries(const std::string& list);
};

Node parse_document(std::string_view toml, const std::string& source);

// Text that parse_document() reads as this table again.
std::string to_toml(const Node& table);

// As a TOML string: in '...' where it can be, so that a key's \xHH stays readable.
std::string toml_string(std::string_view text);

// Applies "PATH=VALUE". A path names a place in the scenario, or an HBase setting.
void apply_override(Node& root, std::string_view assignment);

}  // namespace splitsim
