#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "sim/actor.h"
#include "sim/base/agenda.h"
#include "sim/base/workers.h"
#include "sim/cluster_spec.h"
#include "sim/master/master.h"
#include "sim/server/region_server.h"

namespace splitsim {

// One run: servers, tables, and the clock of everything outside the servers. Servers lag behind
// that clock until someone needs them, so a task must catch up those that it looks at.
class Cluster {
 public:
  // `threads` share the servers' work, without changing any result.
  Cluster(ClusterSpec spec, Observer& observer, int threads);

  // Set-up, in this order. All arguments must outlive the cluster.
  void add_table(const TableDefinition& definition);
  void add_stream(const Stream& stream);
  void create_regions(int table, std::span<const Key> split_keys) {
    master_.create_regions(tables_[table], split_keys);
  }
  void add_rows(RowSource& source) { row_sources_.push_back(&source); }

  // Runs until `end` or stop(), and then reports what is still under way.
  void run(Time end);
  void stop() { end_ = now_; }

  Time now() const { return now_; }
  // Not for a server's thread, unless the server is watched.
  void at(Time time, Agenda::Task task) { agenda_.add(std::max(time, now_), std::move(task)); }
  RegionServer& caught_up(RegionServer& server) const;
  // Catches up every server, with its counts of writes, and passes their events to the observer.
  void catch_up();

  const ClusterSpec& spec() const { return spec_; }
  const std::vector<RegionServer*>& servers() const { return servers_; }
  const std::deque<Table>& tables() const { return tables_; }
  const Table& table(int index) const { return tables_[index]; }
  // In key order. A region being replaced counts as it was before.
  const std::vector<Region*>& regions_of(int table);
  // By table, the writes that were sent and are neither accepted nor failed.
  std::vector<double> waiting_writes() const;

 private:
  Time next_stop();
  void send_rows_until(Time time);
  void pass_on_events();

  ClusterSpec spec_;
  Observer& observer_;
  Workers workers_;
  Master master_;
  Time now_ = 0;
  Time end_ = 0;
  Agenda agenda_;
  std::deque<RegionServer> all_servers_;
  std::vector<RegionServer*> servers_;
  // Servers that may call on the Master at any moment, and so keep in step with its clock.
  std::vector<RegionServer*> watched_;
  std::deque<Table> tables_;
  std::vector<RowSource*> row_sources_;
};

}  // namespace splitsim
