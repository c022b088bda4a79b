#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>

#include "analysis/output/junit.h"
#include "cli/checking/baseline_file.h"
#include "cli/checking/candidate_site.h"
#include "cli/command.h"
#include "cli/running/workshop.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr int kDefaultRuns = 10;

// One scenario, ready to run.
struct Gate {
  std::string path;
  std::shared_ptr<const Model> model;
  std::unique_ptr<Model> without_site;
  std::vector<std::string> site_notes;
  const Baseline* baseline = nullptr;
};

class Check {
 public:
  explicit Check(const Arguments& arguments)
      : arguments_(arguments), workshop_(arguments, kDefaultRuns) {
    if (arguments.operands().empty())
      throw InputError({}, "check takes scenario files; see splitsim check --help");
    for (const char* option : {"update", "any-change"}) {
      if (arguments.has(option) && !arguments.has("baseline"))
        throw InputError({fmt::format("--{}", option)}, "this needs --baseline");
    }
    if (const auto path = arguments.text("baseline"))
      baselines_.emplace(*path, arguments.has("update"));
    if (const auto path = arguments.text("site")) site_.emplace(*path);
    for (const std::string& path : arguments.operands()) add_gate(path);
    if (site_) site_->refuse_masked_changes();
  }

  Outcome execute() {
    std::vector<InputFile> inputs = workshop_.inputs();
    std::optional<OutputFolder> baseline_file;
    if (arguments_.has("update"))
      baseline_file = output_file(*arguments_.text("baseline"), inputs, "--baseline");
    if (baselines_) inputs.push_back({*arguments_.text("baseline")});
    std::optional<OutputFolder> junit_file;
    if (const auto path = arguments_.text("junit"))
      junit_file = output_file(*path, inputs, "--junit");

    workshop_.finish(trials_);
    for (std::size_t i = 0; i < gates_.size(); ++i) judge_gate(gates_[i], trials_[i]);
    if (junit_file) junit_file->publish({to_junit(checked_)});
    if (baseline_file) {
      baseline_file->publish({baselines_->text()});
      report_ += fmt::format("wrote {}\n", *arguments_.text("baseline"));
    }
    print_result(for_terminal(report_) + fmt::format("{} passed, {} failed\n", passed_, failed_));
    return failed_ == 0 ? Outcome::kDone : Outcome::kLimitMissed;
  }

 private:
  void add_gate(const std::string& path) {
    Gate& gate = gates_.emplace_back(Gate{path});
    Scenario scenario = read_scenario(path, arguments_.all("set"));
    if (scenario.assertions.empty() && !baselines_)
      throw InputError({path}, "there is no [[assert]] to check, and no --baseline");

    if (site_) {
      gate.without_site = std::make_unique<Model>(without_writes(scenario));
      site_->apply_to(scenario);
    }
    gate.model = workshop_.model_of(std::move(scenario),
                                    workshop_.runs() > 1 || arguments_.operands().size() > 1);
    review_assertions(*gate.model);
    if (site_) gate.site_notes = site_->note_changes(*gate.without_site, *gate.model);
    if (baselines_ && !arguments_.has("update"))
      gate.baseline = &baselines_->find(path, arguments_.operands().size() == 1);
    TrialSpec spec = workshop_.trial_of(*gate.model);
    spec.is_judged = true;
    trials_.emplace_back(std::move(spec));
  }

  // It has the same settings, and reads no file again.
  static Scenario without_writes(Scenario scenario) {
    scenario.workloads.clear();
    scenario.loads.clear();
    for (TableSpec& table : scenario.tables) table.presplit.reset();
    return scenario;
  }

  void judge_gate(Gate& gate, const Trial& trial) {
    const Study& study = trial.study();
    print_warnings(all_warnings(study));
    if (site_)
      std::ranges::move(CandidateSite::review(*gate.without_site, *gate.model, study),
                        std::back_inserter(gate.site_notes));
    report_ += fmt::format("{}, {}\n", gate.path, counted(workshop_.runs(), "run"));
    for (const std::string& note : gate.site_notes) add_line("site", note);
    checked_.push_back({gate.path, {}});
    for (const Verdict& verdict : trial.verdicts()) add_verdict(verdict, true);

    if (arguments_.has("update")) {
      if (workshop_.runs() < kLeastSeedsForVerdict)
        print_warnings(
            {"so few runs say little of the spread, so the baseline may fail by chance"});
      baselines_->put(gate.path, baseline_of(study.runs));
    }
    if (gate.baseline == nullptr) return;
    const int passed_before = passed_;
    for (const Verdict& verdict :
         judge(*gate.baseline, baseline_of(study.runs), arguments_.has("any-change")))
      add_verdict(verdict, !verdict.holds);
    add_line("ok", counted(passed_ - passed_before, "figure") + " within the baseline");
  }

  void add_verdict(const Verdict& verdict, bool is_shown) {
    checked_.back().verdicts.push_back(verdict);
    ++(verdict.holds ? passed_ : failed_);
    if (is_shown) add_line(verdict.holds ? "ok" : "FAIL", verdict.text);
  }

  void add_line(std::string_view label, std::string_view text) {
    report_ += fmt::format("  {:6}{}\n", label, text);
  }

  const Arguments& arguments_;
  Workshop workshop_;
  std::optional<BaselineFile> baselines_;
  std::optional<CandidateSite> site_;
  std::vector<Gate> gates_;
  std::deque<Trial> trials_;

  std::vector<CheckedScenario> checked_;
  std::string report_;
  int passed_ = 0;
  int failed_ = 0;
};

}  // namespace

const Command kCheckCommand = {
    "check", "SCENARIO...",
    "Test the scenarios' [[assert]] limits, or a baseline, over several seeds.",
    study_options(
        "Make N runs of each, with consecutive seeds. Default: 10.",
        {{"site", "FILE", "Try this hbase-site.xml above the scenarios' own settings."},
         {"junit", "FILE", "Also write the verdicts as JUnit XML."},
         {"baseline", "FILE", "Fail if a figure is worse than this file has it."},
         {"update", nullptr, "Write the baseline, in place of testing it."},
         {"any-change", nullptr, "Fail for a change from the baseline in either direction."}}),
    [](const Arguments& arguments) { return Check(arguments).execute(); }};

}  // namespace splitsim
