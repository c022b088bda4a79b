// A scenario, after any lines "--set PATH=VALUE", up to the model that would run: TOML's values,
// paths, key templates, HBase's settings and pre-splits.
#include <vector>

#include "cli/running/model.h"
#include "harness.h"

namespace splitsim {

void fuzz(std::string_view input) {
  constexpr std::string_view kSet = "--set ";
  std::vector<std::string> overrides;
  while (input.starts_with(kSet))
    overrides.emplace_back(take_first_line(input).substr(kSet.size()));
  offer_file("keys.txt", "a\t2\nb\nc\\x00\n");
  Scenario scenario = parse_scenario(input, "s.toml", overrides);
  // The most regions take seconds to make, and show no more than a few.
  for (TableSpec& table : scenario.tables) {
    if (table.presplit) table.presplit->regions = std::min(table.presplit->regions, 300);
  }
  const Model model(std::move(scenario));
}

}  // namespace splitsim
