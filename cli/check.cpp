#include <fmt/format.h>

#include <deque>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/study_job.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

Outcome check(const Arguments& arguments) {
  constexpr int kDefaultRuns = 10;
  if (arguments.operands().empty())
    throw InputError({}, "check takes scenario files; see splitsim check --help");
  std::deque<StudyJob> jobs;
  for (const std::string& path : arguments.operands()) {
    if (jobs.emplace_back(path, arguments, kDefaultRuns).model().assertions.empty())
      throw InputError({path}, "there is no [[assert]] to check");
  }
  std::string report;
  int passed = 0;
  int failed = 0;
  for (const std::string& path : arguments.operands()) {
    const Study study = jobs.front().run(false);
    print_warnings(all_warnings(study));
    report += fmt::format("{}, {}\n", path, counted(static_cast<double>(study.runs.size()), "run"));
    for (const Assertion& assertion : jobs.front().model().assertions) {
      const Verdict verdict = judge(assertion, study.runs);
      ++(verdict.holds ? passed : failed);
      report += fmt::format("  {:6}{}\n", verdict.holds ? "ok" : "FAIL", verdict.text);
    }
    jobs.pop_front();
  }
  print_result(for_terminal(report) + fmt::format("{} passed, {} failed\n", passed, failed));
  return failed == 0 ? Outcome::kDone : Outcome::kLimitMissed;
}

}  // namespace

const Command kCheckCommand = {
    "check", "SCENARIO...", "Test the scenarios' [[assert]] limits over several seeds.",
    study_options("Make N runs of each, with consecutive seeds. Default: 10.", {}), check};

}  // namespace splitsim
