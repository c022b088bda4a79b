#pragma once

#include "analysis/recording/sampler.h"
#include "sim/row_sample.h"

namespace splitsim {

struct RecorderOptions {
  SamplerOptions sampling;
  StormRules storm_rules;
  std::vector<Period> periods;  // those that figures will be wanted of
  bool keeps_key_maps = false;
  bool keeps_data_profiles = false;
};

// Watches one run, and makes its result. The user's tables must be the cluster's first.
class Recorder final : public Observer, public Actor {
 public:
  Recorder(RecorderOptions options, int user_tables)
      : options_(std::move(options)),
        sampler_(options_.sampling, user_tables),
        user_tables_(user_tables) {}

  void start(Cluster& cluster) override;
  void observe(Event event) override;
  RunResult conclude(Cluster& cluster);

 private:
  RecorderOptions options_;
  Sampler sampler_;
  int user_tables_;
  std::vector<Event> events_;
  RowSample rows_;
};

}  // namespace splitsim
