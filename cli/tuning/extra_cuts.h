#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/decisions/plan.h"
#include "cli/running/model.h"

namespace splitsim {

// The quickest pace of splits that stays short of a storm.
Pacing calm_pace(const AnalysisSpec& analysis);

// How to ready a table that exists for its bulk loads.
struct ExtraCuts {
  std::vector<Key> keys;
  std::size_t regions_before = 0;
  std::int64_t threshold = 0;      // the lowest that a region of the table can draw
  std::int64_t largest_bytes = 0;  // of a region after the cuts and the loads
  Time needed_by = 0;              // when the first load's files are prepared
  // A pace that stays short of a storm, and how long the cuts take at it. Empty if they do not
  // finish.
  int budget = 0;
  Time every = 0;
  std::optional<Time> takes;
  std::string obstacle;
};

// Simulates up to the first load, and then applying the cuts.
ExtraCuts plan_extra_cuts(const Scenario& scenario, int table, std::uint64_t seed);

}  // namespace splitsim
