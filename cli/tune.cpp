#include <algorithm>
#include <deque>
#include <optional>

#include "analysis/output/formats.h"
#include "analysis/output/plan_files.h"
#include "cli/command.h"
#include "cli/program/options.h"
#include "cli/tuning/plan_document.h"
#include "cli/tuning/search.h"

namespace splitsim {
namespace {

constexpr int kDefaultRuns = 10;

// The command's own options are short for keys of [tune].
Node with_options(Node document, const Arguments& arguments) {
  for (const std::string name : {"table", "cost", "policies"}) {
    const auto text = arguments.text(name);
    if (!text) continue;
    Node value{Node::Kind::kText, name, *text, {}, {"--" + name}};
    if (name == "policies") {
      for (std::string& policy : values_in(*text, value.origin))
        value.children.push_back({Node::Kind::kText, "", std::move(policy), {}, value.origin});
      value.kind = Node::Kind::kList;
    }
    (document.find("tune") != nullptr ? *document.find("tune") : document.put({.name = "tune"}))
        .put(std::move(value));
  }
  return document;
}

Outcome tune(const Arguments& arguments) {
  const std::vector<std::string> operands = arguments.operands();
  if (operands.size() != 1)
    throw InputError({}, "tune takes one scenario file; see splitsim tune --help");
  Workshop workshop(arguments, kDefaultRuns);
  const Node document = with_options(read_document(operands[0], arguments.all("set")), arguments);
  const auto present = workshop.model_of(scenario_of(document, operands[0]), true);
  review_assertions(*present);
  if (present->assertions.empty())
    print_warnings({"the scenario has no [[assert]], so nothing but the cost bounds the search"});
  std::vector<std::string> names = kResultFiles;
  names.insert(names.end(), kPlanFiles.begin(), kPlanFiles.end());
  names.emplace_back("tuned.toml");
  const std::optional<OutputFolder> folder = workshop.output_folder(names);

  const Tuning tuning = search_plans(document, *present, workshop, folder.has_value());
  std::deque<Trial> none;
  workshop.finish(none);
  const std::string json = folder || arguments.has("json") ? to_json(tuning) : "";
  if (folder) {
    std::vector<std::string> contents = {json, to_events_csv(tuning.comparison),
                                         to_hdf5(tuning.comparison), to_report(tuning)};
    std::ranges::move(plan_files(tuning), std::back_inserter(contents));
    contents.push_back(heading_of(tuning, "# ") +
                       relocated_text(with_plan(document, tuning.table_index, tuning.best().plan),
                                      present->scenario.files, *arguments.text("out")));
    folder->publish(contents);
  }
  print_warnings(tuning.comparison.warnings);
  print_result(arguments.has("json") ? json : to_terminal_text(tuning, arguments.text("out")));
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
                   kJsonOption,
                   {"out", "DIR",
                    "Also write the files to apply, the tuned scenario and report.html in DIR."}}),
    tune};

}  // namespace splitsim
