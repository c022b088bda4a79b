#include "input/text/document.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "input/limits.h"
#include "input/text/dotted_keys.h"
#include "input/text/words.h"

namespace splitsim {
namespace {

// Values from the command line have no line, and take `source` as their whole origin.
Node convert(const toml::node& from, const std::string& source, bool has_lines, std::size_t depth) {
  Node node{.origin = {source, has_lines ? from.source().begin.line : 0}};
  if (depth > limits::kNesting)
    throw InputError(node.origin, fmt::format("values may nest at most {} deep", limits::kNesting));
  if (const auto* table = from.as_table()) {
    for (const auto& [key, value] : *table)
      node.children.emplace_back(convert(value, source, has_lines, depth + 1)).name = key.str();
    std::ranges::stable_sort(node.children, {},
                             [](const Node& child) { return child.origin.line; });
  } else if (const auto* array = from.as_array()) {
    node.kind = Node::Kind::kList;
    for (const auto& item : *array)
      node.children.push_back(convert(item, source, has_lines, depth + 1));
  } else if (from.is_number()) {
    node.kind = Node::Kind::kNumber;
    node.text = from.is_integer() ? std::to_string(from.as_integer()->get())
                                  : fmt::format("{}", from.as_floating_point()->get());
  } else if (const auto* text = from.as_string()) {
    node.kind = Node::Kind::kText;
    node.text = text->get();
  } else {
    node.kind = from.is_boolean() ? Node::Kind::kFlag : Node::Kind::kText;
    std::ostringstream printed;
    from.visit([&printed](const auto& value) { printed << value; });
    node.text = printed.str();
  }
  return node;
}

Node parse_value(std::string_view text, const Origin& origin) {
  if (text.starts_with('[') || text.starts_with('{') || text.find('\n') != std::string_view::npos)
    limit_dotted_keys(text, origin);
  try {
    const toml::table holder = toml::parse("value = " + std::string(text));
    Node value = convert(*holder.get("value"), origin.source, false, 0);
    if (holder.size() == 1) return value;
  } catch (const toml::parse_error& error) {
    if (text.starts_with('['))
      throw InputError(origin, "this list is not valid TOML: " + std::string(error.description()));
  }
  return {.kind = Node::Kind::kText, .text = std::string(text), .origin = origin};
}

std::vector<std::string> split_path(std::string_view path, const Origin& origin) {
  std::vector<std::string> steps = cut_outside_quotes(path, '.');
  if (std::ranges::count(path, '"') % 2 != 0 || steps.size() > limits::kNesting ||
      std::ranges::count(steps, "") > 0) {
    throw InputError(origin, "a path is names joined by dots, as in cluster.servers");
  }
  constexpr std::array kSettingPrefixes = {"hbase",  "hfile", "dfs", "zookeeper",
                                           "hadoop", "fs",    "io"};
  if (steps.size() == 1 && steps[0].find('.') != std::string::npos) return {"hbase", steps[0]};
  if (steps.size() == 1 || std::ranges::count(kSettingPrefixes, steps[0]) == 0) return steps;
  const bool through_section =
      steps[0] == "hbase" && (steps[1] == "hbase" || steps[1].find('.') != std::string::npos);
  return {"hbase", fmt::format("{}", fmt::join(steps.begin() + (through_section ? 1 : 0),
                                               steps.end(), "."))};
}

// An entry goes by its `name`, or by its number from 0. Null if the step should go into the only
// one.
Node* entry_of(Node& list, const std::string& step, bool is_last_step, const Origin& origin) {
  std::vector<std::string> names;
  for (Node& entry : list.children) {
    const Node* name = entry.find("name");
    names.push_back(name != nullptr ? name->text : std::to_string(names.size()));
    if (names.back() == step) return &entry;
  }
  const std::int64_t index = to_integer(step).value_or(-1);
  if (index >= 0 && std::cmp_less(index, names.size())) return &list.children[index];
  if (names.size() == 1 && index < 0 && (is_last_step || list.children[0].find(step) != nullptr))
    return nullptr;
  throw InputError(origin, fmt::format("the scenario has no {} named {}{}", list.name,
                                       in_quotes(step), suggestion(step, names)));
}

}  // namespace

const Node* Node::find(std::string_view child) const {
  const auto found = std::ranges::find(children, child, &Node::name);
  return found == children.end() ? nullptr : &*found;
}

Node* Node::find(std::string_view child) {
  return const_cast<Node*>(std::as_const(*this).find(child));
}

Node& Node::put(Node child) {
  Node* old = find(child.name);
  return old != nullptr ? *old = std::move(child) : children.emplace_back(std::move(child));
}

void Node::remove(std::string_view child) {
  std::erase_if(children, [child](const Node& each) { return each.name == child; });
}

std::vector<Node>& Node::entries(const std::string& list) {
  Node* found = find(list);
  if (found != nullptr && found->kind == Kind::kList) return found->children;
  Node made{Kind::kList, list, "", {}, origin};
  if (found != nullptr) made.children.push_back(*found);
  return put(std::move(made)).children;
}

Node parse_document(std::string_view toml, const std::string& source) {
  limit_dotted_keys(toml, {source, 1});
  try {
    return convert(toml::parse(toml), source, true, 0);
  } catch (const toml::parse_error& error) {
    const std::string cause(error.description());
    const char* hint =
        cause.find("escape sequence") != std::string::npos ? "; write keys with \\xHH inside '...'"
        : cause.find("value") != std::string::npos || cause.find("integer") != std::string::npos
            ? "; text and numbers with units need quotes, as in \"30d\""
            : "";
    throw InputError({source, error.source().begin.line},
                     "this is not valid TOML: " + cause + hint);
  }
}

std::string toml_string(std::string_view text) {
  const toml::value<std::string> value{std::string(text)};
  std::ostringstream printed;
  printed << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings |
                                             (text.find('\\') != std::string_view::npos
                                                  ? toml::format_flags::allow_literal_strings
                                                  : toml::format_flags::none));
  return printed.str();
}

void apply_override(Node& root, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const Origin origin{"--set " + std::string(trim(assignment.substr(0, equals)))};
  if (equals == std::string_view::npos) throw InputError(origin, "expected PATH=VALUE");
  const std::vector<std::string> steps = split_path(trim(assignment.substr(0, equals)), origin);

  Node* place = &root;
  for (const std::string& step : steps) {
    if (place->kind == Node::Kind::kList) {
      Node* entry = entry_of(*place, step, &step == &steps.back(), origin);
      place = entry != nullptr ? entry : place->children.data();
      if (entry != nullptr) continue;
    }
    if (place->kind != Node::Kind::kTable)
      throw InputError(origin, fmt::format("{} is a single value, and has no {}",
                                           in_quotes(place->name), in_quotes(step)));
    Node* child = place->find(step);
    place = child != nullptr ? child
                             : &place->children.emplace_back(Node{.name = step, .origin = origin});
  }
  Node value = parse_value(trim(assignment.substr(equals + 1)), origin);
  value.name = place->name;
  *place = std::move(value);
}

}  // namespace splitsim
