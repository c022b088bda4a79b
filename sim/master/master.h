#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/server/splitter.h"

namespace splitsim {

class Cluster;

// Who asks for a procedure, and why.
struct Motive {
  std::string_view cause;  // a fixed word for programs
  std::string reason;
  std::string setting;  // the one that decided, with its value
};

struct SplitOrder {
  std::optional<Key> key;  // empty for the region's own choice
  Motive motive;
  std::optional<std::int64_t> threshold = std::nullopt;  // if not the policy's
  // How long the procedure hangs while the parent still serves, and once it is offline.
  Time hang_before_close = 0;
  Time hang_while_offline = 0;
  // Both are called with the Master's clock at their moment; the second only if there was no
  // refusal.
  std::function<void(const std::optional<Refusal>&)> answered = nullptr;
  std::function<void()> ended = nullptr;
};

// A region that exists at time 0.
struct ExistingRegion {
  KeyRange range;
  int server;                                 // -1 to deal it as for a new table
  std::vector<std::vector<StoreFile>> files;  // by family
};

// Places regions, and runs the procedures that replace them. A region that is passed in must be
// caught up; it may have been replaced, which is a refusal.
class Master {
 public:
  struct Switches {
    bool split = true;
    bool merge = true;
    bool balancer = true;
    bool normalizer = true;
  };

  explicit Master(Cluster& cluster);

  // The servers read these, so catch them all up before a change.
  Switches& switches() { return switches_; }
  Chore chore(Time period) const { return {started_, period}; }

  // placement.cpp
  void create_regions(Table& table, std::span<const Key> split_keys);
  void adopt_regions(Table& table, std::vector<ExistingRegion> regions);
  // Call once, after the last adopt_regions().
  void assume_steady_state();
  // Catches up every server.
  int regions_in_transition();
  // Whether a run of the balancer must be skipped for those, or for a dead server. It keeps count.
  bool holds_up_balancer();
  int most_skipped_runs() const { return most_skipped_runs_; }
  // The servers that can be given regions.
  std::vector<RegionServer*> destinations() const;

  // split_procedure.cpp. The first two may be called from the thread of the region's server.
  std::optional<Refusal> objection_to_split(const Region& region, const Key& key) const;
  void split(Region& parent, SplitOrder order);
  // An operator's split, which skips the size test and the server's limits but nothing else.
  void force_split(Region& region, SplitOrder order);

  // merge_procedure.cpp. The regions are neighbours, in key order.
  std::optional<Refusal> merge(const std::vector<Region*>& regions, const Motive& motive);

  // move_procedure.cpp. Moving a region to its own server reopens it.
  void move(Region& region, RegionServer& to, const Motive& motive,
            std::function<void()> ended = nullptr);
  void alter(int table, const TableDefinition& definition);

  // server_procedures.cpp
  void add_server();
  void start_server(RegionServer& server);
  // Each calls `ended` once the server's regions are open elsewhere.
  void stop_server(RegionServer& server, const std::function<void()>& ended);
  void kill_server(RegionServer& server, Time detection, const std::function<void()>& ended);

 private:
  struct Successor {
    RegionRef info;
    RegionServer* server;
    std::vector<std::vector<StoreFile>> files;
  };

  std::vector<RegionServer*> deal(std::size_t regions, Random& random) const;
  // `preferred` if it is alive, or else any that is. If none is, `task` waits for one.
  void with_live_server(RegionServer* preferred, const std::function<void(RegionServer&)>& task);
  // Calls `closed` with the Master's clock, once all are.
  void close_all(const std::vector<Region*>& regions, const std::function<void()>& closed);
  // Opens the successors, which are in key order, in place of closed regions.
  void replace(std::span<Region* const> closed, std::vector<Successor> successors);
  void reopen(Region& closed, RegionServer& server, const Motive& motive);
  void reassign(std::vector<Region*> closed, const Motive& motive,
                const std::function<void()>& ended);
  void end_split(Region& parent, const SplitOrder& order, const Event& split);
  void open_daughters(Region& parent, const Key& key, Event split, RegionServer& lower,
                      RegionServer& upper);
  void open_merged(const std::vector<Region*>& parents, const Motive& motive, RegionServer& server);
  bool awaits_janitor(const Region& region) const;
  // From a close until the Master orders the open, a split's or merge's regions are not in
  // transition.
  Time file_work_time() const;

  Cluster& cluster_;
  Random random_;
  Time started_;
  Switches switches_;
  int recoveries_ = 0;
  int skipped_runs_ = 0;  // in a row
  int most_skipped_runs_ = 0;
  std::vector<Region*> adopted_;
  std::vector<std::function<void()>> awaiting_a_server_;
};

// The region as it is open now, after any moves. Null if it has been split or merged.
Region* follow_moves(Region* region, Cluster& cluster);

}  // namespace splitsim
