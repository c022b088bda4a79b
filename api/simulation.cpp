#include "splitsim/simulation.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "analysis/figures.h"
#include "analysis/output/formats.h"
#include "cli/running/workshop.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// The command line's own checks and defaults then apply.
Study study_of(const std::string& path, const SimulationOptions& options) {
  std::vector<std::string> words = {"--runs=" + std::to_string(options.runs)};
  if (options.seed) words.push_back("--seed=" + std::to_string(*options.seed));
  if (options.jobs) words.push_back("--jobs=" + std::to_string(*options.jobs));
  const Arguments arguments(words, run_options("", {}));
  Workshop workshop(arguments, 1);
  const auto model = workshop.model_of(read_scenario(path, options.set), workshop.runs() > 1);
  return simulate(*model, {workshop.first_seed(model->scenario), workshop.runs(), workshop.jobs()});
}

template <class Items>
int index_named(std::string_view name, const Items& items, const std::string& kind) {
  std::vector<std::string> names;
  for (const auto& item : items) {
    if (item.name == name) return static_cast<int>(names.size());
    names.emplace_back(item.name);
  }
  throw InputError({}, "there is no " + kind + " " + in_quotes(name) + suggestion(name, names));
}

}  // namespace

Simulation::Simulation(const std::string& scenario_path, const SimulationOptions& options)
    : study_(std::make_shared<Study>(study_of(scenario_path, options))) {}

std::optional<double> Simulation::figure(std::string_view name, std::string_view table) const {
  const int scope = table.empty() ? -1 : index_named(table, study_->runs.front().tables, "table");
  return median_summary(*study_, scope)[index_named(name, figures(), "figure")];
}

std::vector<std::string> Simulation::warnings() const { return all_warnings(*study_); }

std::string Simulation::json() const { return to_json(*study_); }

std::string Simulation::text() const { return to_terminal_text(*study_); }

}  // namespace splitsim
