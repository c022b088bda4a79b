#pragma once

// What a scenario's figures were, and whether they have changed by more than its seeds explain.
#include <map>
#include <optional>

#include "analysis/decisions/assertion.h"

namespace splitsim {

struct Spread {
  double mean;
  double deviation;
};

// By the figure's name. Empty for something that most runs did not have.
using Spreads = std::map<std::string, std::optional<Spread>>;

struct Baseline {
  int runs;
  std::map<std::string, Spreads> scopes;  // by table, and "" for the cluster
};

// With one table, it has only the cluster's figures.
Baseline baseline_of(const std::vector<RunResult>& runs);

// One verdict for each figure that both have. Only a change for the worse fails, unless
// `any_change`. A table that has gone fails too.
std::vector<Verdict> judge(const Baseline& stored, const Baseline& now, bool any_change);

}  // namespace splitsim
