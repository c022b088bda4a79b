#include "support/simulation.h"

#include <cmath>

#include "analysis/figures.h"
#include "cli/running/model.h"
#include "cli/running/simulate.h"
#include "input/scenario.h"

namespace splitsim {

RunResult run_scenario(const std::string& toml, const std::vector<std::string>& overrides,
                       int jobs) {
  const Model model(parse_scenario(toml, "test.toml", overrides));
  return simulate(model, {.first_seed = model.scenario.seed, .jobs = jobs}).runs.at(0);
}

double figure(const RunResult& run, std::string_view name) {
  return figure_of(run.summary, name).value_or(NAN);
}

std::vector<Event> events_of(const RunResult& run, EventKind kind, std::string_view cause) {
  std::vector<Event> found;
  for (const Event& event : run.events) {
    if (event.kind == kind && (cause.empty() || event.cause == cause)) found.push_back(event);
  }
  return found;
}

}  // namespace splitsim
