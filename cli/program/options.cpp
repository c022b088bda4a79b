#include "cli/program/options.h"

#include <optional>

#include "cli/program/output.h"
#include "input/limits.h"
#include "input/sections/scenario_sections.h"

namespace splitsim {

std::vector<std::string> values_in(std::string_view list, const Origin& origin) {
  std::vector<std::string> values(1);
  int depth = 0;
  char quote = 0;
  for (const char letter : list) {
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == ',' && depth == 0) {
      values.emplace_back();
      continue;
    } else {
      depth += static_cast<int>(letter == '[' || letter == '{') -
               static_cast<int>(letter == ']' || letter == '}');
    }
    values.back() += letter;
  }
  for (std::string& value : values) {
    value = std::string(trim(value));
    if (value.empty()) throw InputError(origin, "expected values with a comma between each two");
  }
  return values;
}

std::optional<Key> key_option(const Arguments& arguments, const std::string& name) {
  const auto text = arguments.text(name);
  if (!text) return std::nullopt;
  auto key = parse_key(*text);
  if (!key || key->size() > limits::kKeyBytes)
    throw InputError({"--" + name}, "the key is too long, or ends inside a \\xHH escape");
  if (const auto doubt = doubt_about_key(*text)) print_warnings({"--" + name + ": " + *doubt});
  return key;
}

std::optional<int> table_option(const Arguments& arguments, const Scenario& scenario) {
  const auto name = arguments.text("table");
  if (!name) return std::nullopt;
  Reading reading;
  return table_named(
      {{.kind = Node::Kind::kText, .text = *name, .origin = {"--table"}}, "the table", reading},
      scenario);
}

}  // namespace splitsim
