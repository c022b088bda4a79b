#pragma once

#include <vector>

#include "analysis/sampler.h"
#include "analysis/storms.h"

namespace splitsim {

// Watches one run, and makes its result. The user's tables must be the cluster's first.
class Recorder final : public Observer {
 public:
  Recorder(SamplerOptions sampling, StormRules storm_rules, int user_tables)
      : sampler_(std::move(sampling), user_tables),
        storm_rules_(storm_rules),
        user_tables_(user_tables) {}

  Actor& sampler() { return sampler_; }
  void observe(Event event) override;
  RunResult conclude(Cluster& cluster);

 private:
  Sampler sampler_;
  StormRules storm_rules_;
  int user_tables_;
  std::vector<Event> events_;
};

}  // namespace splitsim
