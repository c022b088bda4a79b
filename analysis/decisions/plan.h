#pragma once

// Settings for one table that `tune` tries, and what came of its search.
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "analysis/decisions/assertion.h"
#include "analysis/decisions/comparison.h"

namespace splitsim {

struct Pacing {
  int budget = 0;
  Time every = 0;
};

// The default changes nothing.
struct Plan {
  std::string policy;       // its short name, or "managed"
  std::string hbase_class;  // with its package
  std::int64_t size = 0;    // the maximum, or the managed splitter's threshold
  Pacing splitter;
  // A new table's split keys, or extra cuts for one that exists. Null keeps the scenario's.
  std::shared_ptr<const std::vector<Key>> keys;
  bool keys_follow_writes = false;  // as well as, or in place of, the data
  bool table_exists = false;
  bool keeps_policy_and_maximum = false;
  Pacing cutting;

  bool is_present() const { return policy.empty(); }
  bool is_managed() const { return policy == "managed"; }
  bool makes_cuts() const { return keys && table_exists; }
  // Whether it leaves splits to a script, which takes the Admin of HBase 2.
  bool needs_hbase_2() const { return is_managed() || makes_cuts(); }
  std::string name() const;
};

// A product of figures, each to the power of its share of the weight.
struct CostFormula {
  std::vector<std::pair<const Figure*, double>> weights;

  // The geometric mean over the runs.
  double of(const std::vector<RunResult>& runs) const;
  std::string text() const;
};

struct JudgedPlan {
  Plan plan;
  double cost;  // as a multiple of the present plan's
  std::vector<Verdict> verdicts;

  bool holds() const { return std::ranges::all_of(verdicts, &Verdict::holds); }
};

struct Tuning {
  std::string scenario_name;
  TableDescriptor table;
  CostFormula formula;
  std::size_t plans_tried = 0;
  int table_index = 0;
  Version version;
  bool splitter_has_more_rules = false;  // of the scenario's, which every managed plan keeps
  // On seeds that the search did not use, and in the same order: the present plan, and then others
  // from the best on.
  std::vector<JudgedPlan> finalists;
  Comparison comparison;
  std::size_t chosen = 0;  // the winner, or the nearest miss
  std::vector<std::string> limits_that_none_kept;
  std::optional<Hotspot> needs_new_row_key;

  const JudgedPlan& best() const { return finalists[chosen]; }
};

}  // namespace splitsim
