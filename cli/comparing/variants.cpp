#include "cli/comparing/variants.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

#include "cli/program/options.h"
#include "policies/split_policies.h"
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
    std::string defaults = kDefaultPolicies;
    for (const PolicyEntry* added : added_policies()) defaults += fmt::format(",{}", added->name);
    multiply(recipes, values_in(arguments.text("policies").value_or(defaults), {"--policies"}),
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
  if (recipes.size() < 2 && !arguments.has("sensitivity"))
    throw InputError({}, "compare needs at least two variants");
  return recipes;
}

// Only the managed policy keeps a table's splitter.
Scenario read_recipe(const Recipe& recipe, Node document,
                     const std::optional<std::string>& only_table) {
  for (const std::string& assignment : recipe.overrides) apply_override(document, assignment);
  if (recipe.policy.empty()) return scenario_of(std::move(document), recipe.path);
  std::vector<std::string> names;
  const bool managed = lower_case(recipe.policy) == "managed";
  for (Node& table : document.entries("table")) {
    const Node* name = table.find("name");
    if (name == nullptr || names.emplace_back(name->text) != only_table.value_or(name->text))
      continue;
    const Origin origin{"--policies"};
    table.put({Node::Kind::kText, "policy", recipe.policy, {}, origin});
    const Node* own = table.find("managed");
    if (!managed || own == nullptr || own->kind != Node::Kind::kTable)
      table.put({Node::Kind::kFlag, "managed", managed ? "true" : "false", {}, origin});
  }
  if (only_table && std::ranges::count(names, *only_table) == 0) {
    throw InputError({"--table"},
                     fmt::format("{} has no table {}{}", recipe.path, in_quotes(*only_table),
                                 suggestion(*only_table, names)));
  }
  return scenario_of(std::move(document), recipe.path);
}

}  // namespace

std::vector<NamedScenario> read_variants(const Arguments& arguments) {
  std::vector<NamedScenario> variants;
  std::map<std::string, Node> documents;
  for (const Recipe& recipe : recipes_of(arguments)) {
    if (!documents.contains(recipe.path)) documents[recipe.path] = read_document(recipe.path, {});
    variants.push_back({fmt::format("{}", fmt::join(recipe.name, " ")),
                        read_recipe(recipe, documents[recipe.path], arguments.text("table"))});
  }
  return variants;
}

}  // namespace splitsim
