#include "cli/variants.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr std::size_t kMostVariants = 200;
constexpr auto kDefaultPolicies = "constant,increasing,stepping,managed";

struct Recipe {
  std::string path;
  std::vector<std::string> name;  // what sets it apart
  std::vector<std::string> overrides;
  std::string policy;  // empty for the scenario's own
};

// Commas inside quotes, lists and tables belong to a value.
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

template <class Change>
void multiply(std::vector<Recipe>& recipes, const std::vector<std::string>& values, Change change) {
  if (recipes.size() * values.size() > kMostVariants)
    throw InputError({}, fmt::format("compare takes at most {} variants", kMostVariants));
  std::vector<Recipe> product;
  for (const Recipe& recipe : recipes) {
    for (const std::string& value : values) change(product.emplace_back(recipe), value);
  }
  recipes = std::move(product);
}

std::vector<Recipe> recipes_of(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.operands();
  if (paths.empty())
    throw InputError({}, "compare takes scenario files; see splitsim compare --help");
  std::vector<Recipe> recipes = {{.overrides = arguments.all("set")}};
  multiply(recipes, paths, [&](Recipe& recipe, const std::string& path) {
    recipe.path = path;
    if (paths.size() > 1) recipe.name.push_back(path);
  });
  if (arguments.has("policies") || arguments.has("table") ||
      (paths.size() == 1 && !arguments.has("vary"))) {
    multiply(recipes,
             values_in(arguments.text("policies").value_or(kDefaultPolicies), {"--policies"}),
             [](Recipe& recipe, const std::string& policy) {
               recipe.name.push_back(recipe.policy = policy);
             });
  }
  for (const std::string& varied : arguments.all("vary")) {
    const std::size_t equals = varied.find('=');
    if (equals == std::string::npos) throw InputError({"--vary"}, "expected PATH=VALUE,VALUE...");
    if (trim(varied.substr(0, equals)) == "seed")
      throw InputError({"--vary"}, "all variants share their seeds; use --seed and --runs");
    multiply(recipes, values_in(varied.substr(equals + 1), {"--vary"}),
             [&](Recipe& recipe, const std::string& value) {
               recipe.overrides.push_back(varied.substr(0, equals + 1) + value);
               recipe.name.push_back(recipe.overrides.back());
             });
  }
  if (recipes.size() < 2) throw InputError({}, "compare needs at least two variants");
  return recipes;
}

// Only the managed policy keeps a table's splitter.
Scenario read_recipe(Recipe recipe, const std::optional<std::string>& only_table) {
  Scenario scenario = read_scenario(recipe.path, recipe.overrides);
  if (recipe.policy.empty()) return scenario;
  std::vector<std::string> names;
  for (const TableSpec& table : scenario.tables) {
    const std::string& name = names.emplace_back(table.descriptor.name);
    if (only_table && name != *only_table) continue;
    const bool managed = lower_case(recipe.policy) == "managed";
    recipe.overrides.push_back(fmt::format(R"(table."{}".policy={})", name, recipe.policy));
    if (!managed || !table.splitter)
      recipe.overrides.push_back(fmt::format(R"(table."{}".managed={})", name, managed));
  }
  if (only_table && std::ranges::count(names, *only_table) == 0) {
    throw InputError({"--table"},
                     fmt::format("{} has no table {}{}", recipe.path, in_quotes(*only_table),
                                 suggestion(*only_table, names)));
  }
  return read_scenario(recipe.path, recipe.overrides);
}

}  // namespace

std::vector<NamedScenario> read_variants(const Arguments& arguments) {
  std::vector<NamedScenario> variants;
  for (const Recipe& recipe : recipes_of(arguments)) {
    variants.push_back({fmt::format("{}", fmt::join(recipe.name, " ")),
                        read_recipe(recipe, arguments.text("table"))});
  }
  return variants;
}

}  // namespace splitsim
