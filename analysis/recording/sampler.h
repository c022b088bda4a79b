#pragma once

#include <functional>
#include <set>
#include <vector>

#include "analysis/hotspots.h"
#include "analysis/result.h"
#include "sim/actor.h"

namespace splitsim {

class RegionServer;

struct SamplerOptions {
  Time interval;
  Time duration;
  bool keeps_server_series = false;
  // Those of the cluster, -1, and of tables that get a checkpoint at each sample.
  std::set<int> checkpointed_scopes;
  std::function<void(Time)> on_progress = nullptr;
};

// Looks at the cluster at regular times: keeps the timeline, notes hot servers, and stops a run in
// which the cluster has long been failing most writes.
class Sampler final : public Actor {
 public:
  Sampler(SamplerOptions options, int user_tables)
      : options_(std::move(options)), user_tables_(user_tables) {}

  void start(Cluster& cluster) override;

  Timeline& timeline() { return timeline_; }
  std::vector<Checkpoint>& checkpoints() { return checkpoints_; }
  const std::vector<Heat>& heat() const { return heat_; }
  bool stopped_the_run() const { return stopped_; }

 private:
  void sample(Cluster& cluster);
  void extend_timeline(const Cluster& cluster, const std::vector<Tally>& by_server,
                       const std::vector<Tally>& by_table);
  void look_for_heat(const Cluster& cluster, const std::vector<Tally>& by_server);
  void note_heat(RegionServer& server, double writes, double all_writes, int servers);
  bool is_hopeless(const Tally& total);

  SamplerOptions options_;
  int user_tables_;
  std::int64_t samples_ = 0;
  std::int64_t samples_per_row_ = 1;
  Timeline timeline_;
  std::vector<Checkpoint> checkpoints_;
  std::vector<Heat> heat_;
  Time interval_began_ = 0;
  std::vector<double> writes_before_interval_;  // by server
  double refused_before_interval_ = 0;
  std::vector<double> writes_before_row_;
  Tally last_total_;
  std::int64_t flushes_while_failing_ = 0;
  bool stopped_ = false;
};

}  // namespace splitsim
