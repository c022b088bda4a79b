#include <algorithm>
#include <deque>
#include <optional>

#include "analysis/output/formats.h"
#include "analysis/output/plan_files.h"
#include "cli/command.h"
#include "cli/options.h"
#include "cli/tuning/plan_document.h"
#include "cli/tuning/search.h"

namespace splitsim {
namespace {

constexpr int kDefaultRuns = 10;

// The command's own options are short for keys of [tune].
std::vector<std::string> overrides_of(const Arguments& arguments) {
  std::vector<std::string> overrides = arguments.all("set");
  for (const char* name : {"table", "cost"}) {
    if (const auto text = arguments.text(name))
      overrides.push_back(fmt::format("tune.{}={}", name, toml_string(*text)));
  }
  if (const auto list = arguments.text("policies")) {
    std::vector<std::string> names = values_in(*list, {"--policies"});
    std::ranges::transform(names, names.begin(), toml_string);
    overrides.push_back(fmt::format("tune.policies=[{}]", fmt::join(names, ",")));
  }
  return overrides;
}

Outcome tune(const Arguments& arguments) {
  const std::vector<std::string> operands = arguments.operands();
  if (operands.size() != 1)
    throw InputError({}, "tune takes one scenario file; see splitsim tune --help");
  Workshop workshop(arguments, kDefaultRuns);
  const Node document = read_document(operands[0], overrides_of(arguments));
  const Scenario scenario = scenario_of(document, operands[0]);
  refuse_idle_assertions(scenario);
  if (scenario.assertions.empty())
    print_warnings({"the scenario has no [[assert]], so nothing but the cost bounds the search"});
  const auto present = workshop.model_of(scenario, true);
  std::vector<std::string> names = kResultFiles;
  names.insert(names.end(), kPlanFiles.begin(), kPlanFiles.end());
  names.emplace_back("tuned.toml");
  const std::optional<OutputFolder> folder = workshop.output_folder(names);

  const Tuning tuning = search_plans(document, *present, workshop, folder.has_value());
  std::deque<Trial> none;
  workshop.finish(none);
  if (folder) {
    std::vector<std::string> contents = {to_json(tuning), to_events_csv(tuning.comparison),
                                         to_hdf5(tuning.comparison), to_report(tuning)};
    std::ranges::move(plan_files(tuning), std::back_inserter(contents));
    contents.push_back(heading_of(tuning, "# ") +
                       relocated_text(with_plan(document, tuning.table_index, tuning.best().plan),
                                      present->scenario.files, *arguments.text("out")));
    folder->publish(contents);
  }
  print_warnings(tuning.comparison.warnings);
  print_result(arguments.has("json") ? to_json(tuning)
                                     : to_terminal_text(tuning, arguments.text("out")));
  return tuning.best().holds() ? Outcome::kDone : Outcome::kLimitMissed;
}

}  // namespace

const Command kTuneCommand = {
    "tune", "SCENARIO", "Find the cheapest settings that keep the scenario's limits.",
    study_options("Confirm the best plans on N seeds that the search did not use. Default: 10.",
                  {{"table", "NAME",
                    "The table to tune. Default: the one whose limit fails, or else the largest."},
                   {"policies", "P1,P2", "Try only these split policies."},
                   {"cost", "FIGURE=WEIGHT,...",
                    "The figures to keep low. Default: compacted_bytes=4,regions=1."},
                   {"json", nullptr, "Print the result as JSON."},
                   {"out", "DIR",
                    "Also write the files to apply, the tuned scenario and report.html in DIR."}}),
    tune};

}  // namespace splitsim
