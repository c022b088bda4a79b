#include "cli/tuning/judge.h"

#include <fmt/format.h>

#include <cmath>

#include "sim/base/text.h"

namespace splitsim {
namespace {

// Each thing to change must save this share of the cost, so that noise alone changes nothing.
constexpr double kPriceOfChange = 0.01;

double median(const Study& study, std::string_view figure, int table = -1) {
  return median_of(figure_by_run(study.runs, figure, table)).value_or(0);
}

}  // namespace

// A plan must not be cheap for having done less.
std::vector<Verdict> Judge::verdicts_of(const Candidate& candidate,
                                        Trial* Candidate::*stage) const {
  std::vector<Verdict> verdicts = (candidate.*stage)->verdicts();
  const Study& before = (present_.*stage)->study();
  const Study& after = (candidate.*stage)->study();
  const double allowed = 1.1 * median(before, "failed_writes") + 1e-4 * median(before, "writes");
  if (median(after, "failed_writes") > allowed ||
      median(after, "failed_bulk_loads") > median(before, "failed_bulk_loads") ||
      median(after, "simulated_seconds") < 0.9 * median(before, "simulated_seconds"))
    verdicts.push_back({false, "no more lost writes or loads",
                        "it loses more writes or loads than the present plan", 1});
  if (candidate.plan.makes_cuts() &&
      median(after, "splits", table_) < static_cast<double>(candidate.plan.keys->size()))
    verdicts.push_back({false, "cuts that finish", "the run ends before its cuts are made", 1});
  if (!candidate.plan.is_managed()) return verdicts;
  const double behind = median(after, "oversized_regions", table_);
  if (behind > std::max(2.0 * candidate.plan.splitter.budget, median(after, "regions", table_) / 4))
    verdicts.push_back({false, "a splitter that keeps up",
                        fmt::format("its splitter ends {} behind", counted(behind, "region")), 1});
  return verdicts;
}

void Judge::grade(Candidate& candidate) const {
  candidate.verdicts = verdicts_of(candidate, &Candidate::searched);
  candidate.rank =
      formula_.of(candidate.searched->study().runs) * (1 + kPriceOfChange * candidate.changes);
  // Of limits that are missed, each counts.
  double nearest = -1;
  double missed = 0;
  for (const Verdict& verdict : candidate.verdicts) {
    nearest = std::max(nearest, verdict.excess);
    missed += std::log1p(std::max(0.0, verdict.excess));
  }
  candidate.excess = nearest > 0 ? missed : nearest;
}

JudgedPlan Judge::judged(const Candidate& candidate) const {
  JudgedPlan plan{candidate.plan,
                  formula_.of(candidate.confirmed->study().runs) /
                      formula_.of(present_.confirmed->study().runs),
                  verdicts_of(candidate, &Candidate::confirmed)};
  if (plan.holds() && !candidate.passes()) plan.verdicts = candidate.verdicts;
  return plan;
}

}  // namespace splitsim
