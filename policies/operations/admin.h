// What the operator's actions share.
#pragma once

#include <string>
#include <vector>

#include "input/operation_specs.h"
#include "sim/cluster.h"

namespace splitsim {

// One action under way. Copies stand for the same action.
class Admin {
 public:
  Admin(Cluster& cluster, const ActionSpec& action)
      : cluster_(&cluster), action_(&action), began_(cluster.now()) {}

  Cluster& cluster() const { return *cluster_; }
  Master& master() const { return cluster_->master(); }
  const ActionSpec& action() const { return *action_; }

  // The one region that the action names, or else all of its table.
  std::vector<Region*> regions() const;
  Motive motive() const;

  void report_done(std::string outcome) const;
  void report_refusal(const Refusal& refusal, const Region* region = nullptr) const;

 private:
  Cluster* cluster_;
  const ActionSpec* action_;
  Time began_;
};

// An admin client that waits for a procedure asks at the steps of its back-off. This is the first
// such moment from now on.
Time next_poll(const Cluster& cluster, Time asked);

// Each starts an action, whose servers are caught up.
void split_regions(const Admin& admin);
void merge_regions(const Admin& admin);
void flush_regions(const Admin& admin);
void compact_regions(const Admin& admin);
void roll_splits(const Admin& admin);
void apply_splits(const Admin& admin);
void add_servers(const Admin& admin);
void take_server_down(const Admin& admin);

}  // namespace splitsim
