#pragma once

#include <string>
#include <vector>

#include "analysis/result.h"
#include "sim/settings/setting_reader.h"

namespace splitsim {

// The runs of one scenario, and what they share.
struct Study {
  std::string scenario_name;
  Time duration;
  Time storm_window;
  std::vector<EffectiveSetting> settings;
  std::vector<std::string> warnings;
  std::vector<RunResult> runs;
};

// The medians over the runs, of one table or of the cluster for -1.
Summary median_summary(const Study& study, int table = -1);

// The scenario's warnings, and those of its runs, each once.
std::vector<std::string> all_warnings(const Study& study);

std::string to_terminal_text(const Study& study);
std::string to_json(const Study& study);
std::string to_events_csv(const Study& study);
// The bytes of the file, which are the same for the same study.
std::string to_hdf5(const Study& study);

struct Comparison;
std::string to_terminal_text(const Comparison& comparison);
std::string to_json(const Comparison& comparison);

}  // namespace splitsim
