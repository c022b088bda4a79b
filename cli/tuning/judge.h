#pragma once

#include "cli/running/trial.h"
#include "cli/tuning/plans.h"

namespace splitsim {

// A proposal, and how it has fared so far.
struct Candidate : Proposal {
  Trial* searched = nullptr;
  Trial* confirmed = nullptr;
  bool retested = false;
  // From the search's seeds.
  double rank = 0;
  double excess = 0;
  std::vector<Verdict> verdicts;

  bool passes() const { return excess <= 0; }
};

// Holds candidates against the limits and the present plan, which must have run on the same seeds.
class Judge {
 public:
  Judge(const Candidate& present, int table, const CostFormula& formula)
      : present_(present), table_(table), formula_(formula) {}

  // Sets what follows from its searched runs.
  void grade(Candidate& candidate) const;
  // By its confirming runs. A limit that it broke in the search stays broken.
  JudgedPlan judged(const Candidate& candidate) const;

 private:
  std::vector<Verdict> verdicts_of(const Candidate& candidate, Trial* Candidate::*stage) const;

  const Candidate& present_;
  int table_;
  const CostFormula& formula_;
};

}  // namespace splitsim
