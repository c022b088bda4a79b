#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/output/junit.h"
#include "cli/candidate_site.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/study_job.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr int kDefaultRuns = 10;

struct Gate {
  Gate(const std::string& path, const Arguments& arguments, CandidateSite* site)
      : job(path, arguments, kDefaultRuns, [site](Scenario& scenario) {
          if (site != nullptr) site->apply_to(scenario);
        }) {
    if (job.model().assertions.empty()) throw InputError({path}, "there is no [[assert]] to check");
    if (site == nullptr) return;
    without_site.emplace(read_scenario(path, arguments.all("set")));
    notes = site->note_changes(*without_site, job.model());
  }

  StudyJob job;
  std::optional<Model> without_site;
  std::vector<std::string> notes;
};

std::optional<OutputFolder> junit_file(const Arguments& arguments, const std::deque<Gate>& gates) {
  namespace fs = std::filesystem;
  const auto text = arguments.text("junit");
  if (!text) return std::nullopt;
  const fs::path path = *text;
  std::error_code ignored;
  if (!path.has_filename() || fs::is_symlink(path, ignored) || fs::is_other(path, ignored))
    throw InputError({"--junit"}, "expected the name of a plain file");
  std::vector<InputFile> inputs;
  for (const Gate& gate : gates) {
    const std::vector<InputFile>& files = gate.job.model().scenario.files;
    inputs.insert(inputs.end(), files.begin(), files.end());
  }
  return OutputFolder(fs::absolute(path).parent_path(), {path.filename()}, inputs, "--junit");
}

Outcome check(const Arguments& arguments) {
  if (arguments.operands().empty())
    throw InputError({}, "check takes scenario files; see splitsim check --help");
  std::optional<CandidateSite> site;
  if (const auto path = arguments.text("site")) site.emplace(*path);
  std::deque<Gate> gates;
  for (const std::string& path : arguments.operands())
    gates.emplace_back(path, arguments, site ? &*site : nullptr);
  if (site) site->refuse_masked_changes();
  const std::optional<OutputFolder> junit = junit_file(arguments, gates);

  std::vector<CheckedScenario> checked;
  std::string report;
  int passed = 0;
  int failed = 0;
  for (const std::string& path : arguments.operands()) {
    Gate& gate = gates.front();
    const Study study = gate.job.run(false);
    print_warnings(all_warnings(study));
    if (gate.without_site) {
      std::ranges::move(CandidateSite::review(*gate.without_site, gate.job.model(), study),
                        std::back_inserter(gate.notes));
    }
    report += fmt::format("{}, {}\n", path, counted(static_cast<double>(study.runs.size()), "run"));
    for (const std::string& note : gate.notes) report += fmt::format("  {:6}{}\n", "site", note);
    checked.push_back({path, {}});
    for (const Assertion& assertion : gate.job.model().assertions) {
      const Verdict& verdict = checked.back().verdicts.emplace_back(judge(assertion, study.runs));
      ++(verdict.holds ? passed : failed);
      report += fmt::format("  {:6}{}\n", verdict.holds ? "ok" : "FAIL", verdict.text);
    }
    gates.pop_front();
  }
  if (junit) junit->publish({to_junit(checked)});
  print_result(for_terminal(report) + fmt::format("{} passed, {} failed\n", passed, failed));
  return failed == 0 ? Outcome::kDone : Outcome::kLimitMissed;
}

}  // namespace

const Command kCheckCommand = {
    "check", "SCENARIO...", "Test the scenarios' [[assert]] limits over several seeds.",
    study_options("Make N runs of each, with consecutive seeds. Default: 10.",
                  {{"site", "FILE", "Try this hbase-site.xml above the scenarios' own settings."},
                   {"junit", "FILE", "Also write the verdicts as JUnit XML."}}),
    check};

}  // namespace splitsim
