#pragma once

#include "analysis/result.h"
#include "sim/settings/setting_reader.h"

namespace splitsim {

// The runs of one scenario, and what they share.
struct Study {
  std::string scenario_name;
  Time duration;
  std::vector<EffectiveSetting> settings;
  std::vector<std::string> warnings;
  std::vector<RunResult> runs;
};

// The medians over the runs, of one table or of the cluster for -1.
Summary median_summary(const Study& study, int table = -1);

// The scenario's warnings, and those of its runs, each once.
std::vector<std::string> all_warnings(const Study& study);

// Without the lists that grow with the run.
RunResult brief_of(const RunResult& run);

}  // namespace splitsim
