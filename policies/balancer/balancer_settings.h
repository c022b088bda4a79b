#pragma once

#include <cstdint>

#include "sim/base/time.h"
#include "sim/settings/setting_reader.h"

namespace splitsim {

struct BalancerSettings {
  Version version;
  Time period;
  Time sample_period;
  Time longest_run;
  double most_in_transition;  // as a share of all regions
  bool simple;
  bool by_table;
  float slop;

  // The stochastic balancer's.
  double least_cost;
  double count_weight;
  double table_weight;
  double move_weight;
  double off_peak_move_weight;
  DailyHours off_peak;
  double locality_weight;
  double write_weight;  // of requests and of memstore growth, which go together
  double size_weight;
  double total_weight;  // with those of costs that are always 0 here
  double most_moves;    // as a share of the regions
  std::int64_t most_steps;
  std::int64_t steps_per_region;
};

BalancerSettings read_balancer_settings(const SettingReader& site);

}  // namespace splitsim
