#include "input/sections/section.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "input/limits.h"
#include "input/text/date.h"
#include "input/text/quantity.h"

namespace splitsim {
namespace {

void flatten(const Node& node, const std::string& name, Properties& properties) {
  if (node.kind == Node::Kind::kList) throw InputError(node.origin, name + " takes a single value");
  if (node.kind != Node::Kind::kTable) {
    // A value from the command line replaces the file's, however that one's name was quoted.
    const auto [place, added] = properties.try_emplace(name, Definition{node.text, node.origin});
    if (!added && node.origin.line == 0) place->second = {node.text, node.origin};
    if (!added && node.origin.line > 0 && place->second.origin.line > 0)
      throw InputError(node.origin, name + " is set twice");
  }
  for (const Node& child : node.children)
    flatten(child, name.empty() ? child.name : name + "." + child.name, properties);
}

}  // namespace

InputFile locate(const std::string& path, const std::string& folder, const Origin& origin) {
  if (path == "-") return {path, origin};
  const std::filesystem::path beside = std::filesystem::path(folder) / path;
  std::error_code ignored;
  const bool typed_for_the_shell = origin.line == 0 && !std::filesystem::exists(beside, ignored);
  return {typed_for_the_shell ? path : beside.string(), origin};
}

void Value::reject(std::string_view cause) const {
  const std::string shown = is_list()                         ? "a list"
                            : is_table()                      ? "a table"
                            : node_.kind == Node::Kind::kText ? in_quotes(node_.text)
                                                              : node_.text;
  throw InputError(origin(), fmt::format("{} is {}: {}", path_, shown, cause));
}

std::string Value::text() const {
  if (is_list() || is_table()) reject("expected a single value");
  return node_.text;
}

std::string Value::word(const std::vector<std::string>& words) const {
  std::string given = lower_case(trim(text()));
  if (std::ranges::count(words, given) == 0)
    reject("there is no such choice" + suggestion(given, words));
  return given;
}

bool Value::flag() const {
  const std::string given = lower_case(text());
  if (given != "true" && given != "false") reject("expected true or false");
  return given == "true";
}

std::int64_t Value::integer(std::int64_t least, std::int64_t most) const {
  auto whole = to_integer(trim(text()));
  const auto real = to_number(trim(text()));
  if (!whole && real && *real == std::trunc(*real) && std::abs(*real) < 0x1p62)
    whole = static_cast<std::int64_t>(*real);
  if (!whole || *whole < least || *whole > most)
    reject(fmt::format("expected a whole number from {} to {}", least, most));
  return *whole;
}

double Value::number(double least, double most) const {
  const auto real = to_number(trim(text()));
  if (!real || *real < least || *real > most)
    reject(fmt::format("expected a number from {} to {}", least, most));
  return *real;
}

Time Value::duration(Time least) const {
  const auto time = parse_duration(text());
  if (!time) reject(R"(expected seconds, or a time such as "500ms", "20min", "1h 30min" or "30d")");
  if (*time < least || *time > limits::kDuration) {
    reject(
        fmt::format("expected {} to {}", print_duration(least), print_duration(limits::kDuration)));
  }
  return *time;
}

Time Value::time_of_day() const {
  const auto hour = to_number(text());
  const auto time = hour ? from_seconds(*hour * 3600) : parse_time_of_day(text());
  if (!time || *time < 0 || *time > kDay)
    reject(R"(expected an hour, or a time of day such as "14:30")");
  return *time;
}

double Value::size(double least, double most) const {
  const auto bytes = parse_size(text());
  if (!bytes) reject(R"(expected bytes, or a size such as "400B", "1KB" or "1.5GB")");
  if (*bytes < least || *bytes > most)
    reject(fmt::format("expected {} to {}", print_bytes(least), print_bytes(most)));
  return *bytes;
}

double Value::byte_rate() const {
  const std::string given = lower_case(trim(text()));
  const auto bytes = parse_size(given.ends_with("/s") ? given.substr(0, given.size() - 2) : given);
  if (!bytes || *bytes < 1) reject(R"(expected a speed above 0, such as "100MB/s")");
  return *bytes;
}

Key Value::key() const {
  const auto parsed = parse_key(text());
  if (!parsed) reject("the key ends inside a \\xHH escape");
  if (parsed->size() > limits::kKeyBytes)
    reject(fmt::format("HBase's keys have at most {} bytes", limits::kKeyBytes));
  if (const auto doubt = doubt_about_key(node_.text))
    reading_->warnings.push_back(origin().short_text() + ": " + *doubt);
  return *parsed;
}

InputFile Value::file() const {
  if (text().empty()) reject("expected the name of a file");
  return reading_->files.emplace_back(locate(text(), reading_->folder, origin()));
}

std::vector<Value> Value::list() const {
  if (!is_list()) return {*this};
  std::vector<Value> items;
  for (const Node& item : node_.children) items.emplace_back(item, path_, *reading_);
  return items;
}

Section Value::section() const {
  if (!is_table()) reject("expected a table of keys and values");
  return {node_, path_, *reading_};
}

Properties Value::properties() const {
  if (!is_table()) reject("expected a table of names and values");
  Properties properties;
  flatten(node_, "", properties);
  return properties;
}

void reject_any(std::initializer_list<const std::optional<Value>*> keys, std::string_view cause) {
  for (const auto* key : keys) {
    if (key->has_value()) (*key)->reject(cause);
  }
}

std::string Section::path_to(std::string_view name) const {
  return (path_.empty() ? "" : path_ + ".") + std::string(name);
}

std::optional<Value> Section::take(std::string_view name) {
  known_.emplace_back(name);
  const Node* node = node_.find(name);
  if (node == nullptr) return std::nullopt;
  return Value(*node, path_to(name), *reading_);
}

std::optional<Value> Section::declare(std::string_view name, std::string_view default_value,
                                      std::string_view help) {
  const bool declared = std::ranges::any_of(
      reading_->declarations,
      [&](const KeyDeclaration& each) { return each.name == name && each.section == path_; });
  if (!declared) reading_->declarations.push_back({path_, name, default_value, help});
  return take(name);
}

std::optional<Value> Section::optional(std::string_view name, std::string_view help) {
  return declare(name, "", help);
}

Value Section::value(std::string_view name, std::string_view default_value, std::string_view help) {
  if (auto given = declare(name, default_value, help)) return std::move(*given);
  return {Node{.kind = Node::Kind::kText, .text = std::string(default_value), .origin = origin()},
          path_to(name), *reading_};
}

Value Section::required(std::string_view name, std::string_view help) {
  if (auto given = declare(name, "required", help)) return std::move(*given);
  for (const Node& child : node_.children) {
    if (std::ranges::count(known_, child.name) == 0 &&
        nearest(child.name, {std::string(name)}, name.size() > 4 ? 2 : 1)) {
      throw InputError(child.origin, fmt::format("unknown key {}; did you mean {}?",
                                                 in_quotes(path_to(child.name)), in_quotes(name)));
    }
  }
  throw InputError(origin(), fmt::format("{} is missing. {}", path_to(name), help));
}

Section Section::section(std::string_view name) {
  const auto given = take(name);
  return given ? given->section() : Section(Node{.origin = origin()}, path_to(name), *reading_);
}

std::vector<Section> Section::sections(std::string_view name) {
  std::vector<Section> all;
  if (const auto given = take(name)) {
    for (const Value& item : given->list()) all.push_back(item.section());
  }
  return all;
}

std::map<std::string, Origin> Section::given_keys() const {
  std::map<std::string, Origin> keys;
  for (const Node& child : node_.children) keys[child.name] = child.origin;
  return keys;
}

void Section::finish() const {
  for (const Node& child : node_.children) {
    if (std::ranges::count(known_, child.name) > 0) continue;
    const bool is_setting = child.name == "hbase" || child.name.starts_with("hbase.");
    throw InputError(child.origin, "unknown key " + in_quotes(path_to(child.name)) +
                                       (is_setting ? "; HBase's settings go under [hbase]"
                                                   : suggestion(child.name, known_)));
  }
}

}  // namespace splitsim
