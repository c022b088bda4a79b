// A document as TOML again, laid out as people write scenarios.
#include <fmt/format.h>

#include <algorithm>

#include "input/text/document.h"

namespace splitsim {
namespace {

bool is_table(const Node& node) { return node.kind == Node::Kind::kTable; }

bool is_list_of_tables(const Node& node) {
  return node.kind == Node::Kind::kList && !node.children.empty() &&
         std::ranges::all_of(node.children, is_table);
}

std::string name_of(const Node& node) {
  const bool bare = !node.name.empty() && std::ranges::all_of(node.name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
  return bare ? node.name : toml_string(node.name);
}

std::string value_of(const Node& node) {
  constexpr std::size_t kLongestInLine = 70;
  if (node.kind == Node::Kind::kText) return toml_string(node.text);
  if (node.kind == Node::Kind::kNumber || node.kind == Node::Kind::kFlag) return node.text;
  std::vector<std::string> items;
  for (const Node& child : node.children)
    items.push_back((is_table(node) ? name_of(child) + " = " : "") + value_of(child));
  const std::string line = fmt::format("{}", fmt::join(items, ", "));
  if (is_table(node)) return "{ " + line + " }";
  return line.size() <= kLongestInLine ? "[" + line + "]"
                                       : fmt::format("[\n  {},\n]", fmt::join(items, ",\n  "));
}

std::string line_of(const Node& node) { return name_of(node) + " = " + value_of(node) + "\n"; }

std::string lines_of(const Node& table) {
  std::string text;
  for (const Node& child : table.children) text += line_of(child);
  return text;
}

}  // namespace

std::string to_toml(const Node& table) {
  std::string values;
  std::string sections;
  for (const Node& child : table.children) {
    if (is_table(child)) {
      sections += fmt::format("\n[{}]\n{}", name_of(child), lines_of(child));
    } else if (is_list_of_tables(child)) {
      for (const Node& entry : child.children)
        sections += fmt::format("\n[[{}]]\n{}", name_of(child), lines_of(entry));
    } else {
      values += line_of(child);
    }
  }
  return values + sections;
}

}  // namespace splitsim
