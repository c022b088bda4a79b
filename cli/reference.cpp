// The scenario reference, made from the declarations of keys, settings, policies and figures.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/figures.h"
#include "cli/command.h"
#include "cli/program/output.h"
#include "cli/running/model.h"
#include "policies/split_policies.h"

namespace splitsim {
namespace {

std::string code(std::string_view text) {
  return text.empty() || text == "required" ? std::string(text) : fmt::format("`{}`", text);
}

std::string scenario_tables() {
  const std::vector<KeyDeclaration> keys = scenario_keys();
  std::string page;
  std::set<std::string> done;
  for (const KeyDeclaration& first : keys) {
    if (!done.insert(first.section).second) continue;
    page += fmt::format("\n### {}\n\n| Key | Default | Meaning |\n|---|---|---|\n",
                        first.section.empty() ? "Top level" : code(first.section));
    for (const KeyDeclaration& key : keys) {
      if (key.section == first.section)
        page += fmt::format("| `{}` | {} | {} |\n", key.name, code(key.default_value), key.help);
    }
  }
  return page;
}

std::string setting_table(const std::vector<EffectiveSetting>& settings, std::string_view scope,
                          std::string_view title) {
  std::string page =
      fmt::format("\n### {}\n\n| Setting | Default | Meaning |\n|---|---|---|\n", title);
  std::set<std::string_view> done;
  for (const EffectiveSetting& setting : settings) {
    const Setting& declared = setting.declared;
    if (setting.scope == scope && done.insert(declared.name).second) {
      const std::string_view value = declared.default_value.starts_with("org.")
                                         ? simple_class_name(declared.default_value)
                                         : declared.default_value;
      page += fmt::format("| `{}` | {} | {} |\n", declared.name, code(value), declared.help);
    }
  }
  return page;
}

Outcome print_reference(const Arguments& /*arguments*/) {
  std::string page =
      "# Reference\n\n`splitsim reference` prints this page from the declarations in the code. "
      "[Scenarios](scenarios.md) explains\nthe forms of values.\n";
  page += "\n## Scenario keys\n" + scenario_tables();
  page += "\n## Split policies\n\n| Name | HBase's class | Rule |\n|---|---|---|\n";
  for (const PolicyEntry* policy : all_policies())
    page += fmt::format("| `{}` | `{}` | {} |\n", policy->name, policy->hbase_class, policy->help);

  const std::vector<EffectiveSetting> settings = modelled_settings();
  page +=
      "\n## HBase settings\n\nNames in capitals are descriptor attributes, which no site can "
      "set.\n";
  page += setting_table(settings, "", "For the whole cluster");
  page += setting_table(settings, "TABLE", "For a table: its attributes beat the site");
  page += setting_table(settings, "TABLE/FAMILY",
                        "For a family: its attributes beat the table's, which beat the site");

  page += "\n## Figures of a summary\n\n| Name | Meaning |\n|---|---|\n";
  for (const Figure& figure : figures())
    page += fmt::format("| `{}` | {} |\n", figure.name, figure.help);
  print_result(page);
  return Outcome::kDone;
}

}  // namespace

const Command kReferenceCommand = {
    "reference", "", "List every scenario key, HBase setting and figure.", {}, print_reference};

}  // namespace splitsim
