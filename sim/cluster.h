#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/actor.h"
#include "sim/base/agenda.h"
#include "sim/base/workers.h"
#include "sim/cluster_spec.h"
#include "sim/master/master.h"
#include "sim/row_sample.h"
#include "sim/row_source.h"
#include "sim/server/region_server.h"

namespace splitsim {

// One run: servers, tables, and the Master's clock, which everything outside the servers follows.
// Servers lag behind that clock until someone needs them, so a task must catch up those that it
// looks at.
class Cluster {
 public:
  // `threads` share the servers' work, without changing any result.
  Cluster(ClusterSpec spec, Observer& observer, int threads);

  // Set-up: tables, then streams, then each table's regions through the Master, then rows. All
  // arguments must outlive the cluster.
  Table& add_table(const TableDefinition& definition);
  void add_stream(const Stream& stream);
  void add_rows(RowSource& source) { row_sources_.push_back(&source); }

  // Row sources offer it each row that they send, if it is set.
  RowSample*& row_sample() { return row_sample_; }
  // By lane, a count that rises whenever keys of one of its servers go to any other server.
  const Departures& departures() const { return departures_; }
  Workers& workers() { return workers_; }

  // Runs until `end` or stop(), and then reports what is still under way.
  void run(Time end);
  void stop() { end_ = now_; }

  Time now() const { return now_; }
  // Not for a server's thread, unless the server is watched.
  void at(Time time, Agenda::Task task) { agenda_.add(std::max(time, now_), std::move(task)); }
  // A function for the server to call, which then has `task` run with the Master's clock at that
  // moment. The server is watched for as long as the function exists.
  Agenda::Task callback_from(RegionServer& server, Agenda::Task task);
  void watch_until_empty(RegionServer& server) { emptying_.push_back(&server); }
  RegionServer& caught_up(RegionServer& server) const;
  // Catches up every server, with its counts of writes, and passes their events to the observer.
  void catch_up();
  // Calls `look` for each server, on several threads at once.
  void for_each_server(const std::function<void(RegionServer&)>& look);

  // For what happens outside the servers. Its time is now.
  Event event(EventKind kind, int table, std::string_view cause, std::string reason) const;
  void report(Event event) { observer_.observe(std::move(event)); }

  const ClusterSpec& spec() const { return spec_; }
  Master& master() { return master_; }
  // By their number, those that are down included.
  const std::vector<RegionServer*>& servers() const { return servers_; }
  const std::deque<Table>& tables() const { return tables_; }
  const Table& table(int index) const { return tables_[index]; }
  // In key order, as far as the servers have got. A region being replaced counts as it was before.
  const std::vector<Region*>& regions_of(int table);
  // Its place in that list.
  static std::size_t index_of(const std::vector<Region*>& regions, std::string_view key);
  // Catches up every server first.
  Region& region_holding(int table, std::string_view key);
  // By table, the writes that were sent and are neither accepted nor failed.
  std::vector<double> waiting_writes() const;

 private:
  friend class Master;

  RegionServer& make_server();
  void redefine(int table, const TableDefinition& definition) {
    tables_[table].definition = &definition;
  }
  // As for_each_server(), with a few at a time.
  void for_each_group(const std::function<void(std::span<RegionServer* const>)>& look);
  void find_watched();
  Time next_act() const { return std::max(now_, std::min(end_, agenda_.next_time())); }
  Time next_watched_event() const;
  void pass_on_events();

  // cluster_rounds.cpp. The first sends up to the Master's next act, which the rows may bring
  // forward.
  void send_rows();
  void run_watched_lanes(Time time);
  RowSource& first_source(std::size_t lane) const;
  void send_lane_until(std::size_t lane, Time time);

  ClusterSpec spec_;
  Observer& observer_;
  Workers workers_;
  Master master_;
  Time now_ = 0;
  Time end_ = 0;
  Time caught_up_at_ = 0;
  Agenda agenda_;
  std::deque<RegionServer> all_servers_;
  std::vector<RegionServer*> servers_;
  std::deque<Table> tables_;
  std::vector<RowSource*> row_sources_;
  RowSample* row_sample_ = nullptr;
  Departures departures_{};

  // A server that may call on the Master at any moment is watched: it keeps in step with that
  // clock.
  std::map<int, std::weak_ptr<void>> callbacks_;  // by server
  std::vector<RegionServer*> emptying_;
  std::vector<RegionServer*> watched_;
};

}  // namespace splitsim
