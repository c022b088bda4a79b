#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "sim/base/agenda.h"
#include "sim/cluster_spec.h"
#include "sim/server/closer.h"
#include "sim/server/compactor.h"
#include "sim/server/disk.h"
#include "sim/server/flusher.h"
#include "sim/server/gate.h"
#include "sim/server/intake.h"
#include "sim/server/splitter.h"
#include "sim/server/throttle.h"
#include "sim/server/write_ahead_log.h"

namespace splitsim {

class Master;

// What can wake a server. At equal times they run in this order.
enum class Alarm : std::uint8_t {
  kFill,
  kLevels,
  kDisk,
  kTimers,
  kAgenda,
  kTune,
  kWalAge,
  kChecker
};

enum class ServerState : std::uint8_t { kStarting, kServing, kDown };

// What a server tells the Master of a region, kept together so that reading all is quick.
struct RegionReport {
  Region* region;
  std::int64_t store_bytes;
  Time created;
  Time opened;
  int table;

  // HBase reports whole megabytes, and 1 for less.
  std::int64_t megabytes() const {
    return store_bytes == 0 ? 0 : std::max<std::int64_t>(1, store_bytes >> 20);
  }
};

struct Resize {
  std::size_t slot;  // of the report
  std::int64_t added_megabytes;
};

// One RegionServer with its own clock and events. Between the Master's acts, servers share nothing
// that changes, so each may run ahead alone, on any thread.
class RegionServer {
 public:
  RegionServer(int index, const ClusterSpec& spec, Master& master, Time now, Time started);
  RegionServer(const RegionServer&) = delete;
  RegionServer& operator=(const RegionServer&) = delete;

  int index() const { return index_; }
  ServerState state() const { return state_; }
  void set_state(ServerState state) { state_ = state; }
  bool takes_regions() const { return state_ == ServerState::kServing; }
  void start_process();
  // Ends all work at once, and gives the regions that were not closed yet.
  std::vector<Region*> crash();

  Time now() const { return now_; }
  Time next_event() const { return next_event_; }
  // Runs the events up to and including `time`.
  void run_until(Time time) {
    run_before(time + 1);
    now_ = time;
  }
  // For warm_up(): fetches the lists that most events use, and adds the regions with a timer due.
  void warm_up_lists() const;
  void list_due(Time time, std::vector<Region*>& regions);
  // Stops short of the events at `time`, which come after the rows sent then.
  void run_before(Time time) {
    while (next_event_ < time) run_next_event();
    now_ = time;
  }

  void set_alarm(Alarm alarm, Time time) {
    alarms_[static_cast<std::size_t>(alarm)] = time;
    next_event_ = std::min(next_event_, time);
  }
  void set_timer(Time time, Region& region, Timers::Handler handler);
  void at(Time time, Agenda::Task task);
  // Periodic work starts with the server's process.
  Chore chore(Time period) const { return {started_, period}; }

  // A region with these files, one list a family, which serves from now on. Call opened() once its
  // predecessors are retired.
  Region& open(const Table& table, RegionRef info, std::vector<std::vector<StoreFile>> files);
  void opened(Region& region);
  // As opened(), but asks for no compaction.
  void count_in(Region& region);
  void begin_transition(Region& region) {
    in_transition_.emplace_back(&region)->in_transition_since = now_;
  }
  void stop_serving(Region& region);
  void take_offline(Region& region);
  // Files that follow a flush of their own take its sequence id, and so sort before its smaller
  // file. Others have none, and sort first.
  void bulk_load(Region& region, std::vector<std::vector<StoreFile>> files, bool after_own_flush);
  // Forgets a closed region whose successors are set.
  void retire(Region& region);

  void files_changed(Region& region, Store& store, std::int64_t added_bytes);
  void work_ended(Region& region);
  void after_flush(Region& region, const std::function<void()>& task);

  // Lowers every peak to the present value.
  void restart_peaks();
  // Reports what is still under way at the end of the run.
  void end_spells();

  // Open and closed regions, system ones included, in no particular order.
  const std::vector<Region*>& regions() const { return regions_; }
  const std::vector<RegionReport>& reports() const { return reports_; }  // in the same order
  // Since their reader last cleared them. The list stops once it is longer than the reports.
  std::vector<Resize>& resizes() { return resizes_; }
  int regions_in_transition() const;
  std::size_t retirements() const { return all_regions_.size() - regions_.size(); }
  // Regions that were retired in this sampling interval.
  const std::vector<Region*>& retired_regions() const { return retired_; }
  void begin_interval();
  int online_regions() const { return online_regions_; }
  int most_user_regions() const { return most_user_regions_; }
  const std::map<int, HostedTable>& hosted_tables() const { return hosted_; }

  Journal& journal() { return journal_; }
  Event event(EventKind kind) const;
  Event event(EventKind kind, const Region& region) const;
  bool holds_followed_key(const Region& region) const {
    const auto& followed = spec_.followed_key;
    return followed && followed->table == region.info->table &&
           region.range().contains(followed->key);
  }
  // Adds an event for a flush or compaction if those are wanted.
  Event* report_work(EventKind kind, const Region& region, Time began, std::int64_t bytes);

  const ServerSettings& settings() const { return spec_.settings; }
  const Hardware& hardware() const { return spec_.hardware; }
  const WallClock& clock() const { return spec_.clock; }

  Master& master() { return master_; }
  Gate& gate() { return gate_; }
  Intake& intake() { return intake_; }
  WriteAheadLog& wal() { return wal_; }
  Disk& disk() { return disk_; }
  Throttle& throttle() { return throttle_; }
  Flusher& flusher() { return flusher_; }
  Compactor& compactor() { return compactor_; }
  Splitter& splitter() { return splitter_; }
  Closer& closer() { return closer_; }

 private:
  void run_next_event();
  void count_online(Region& region, int change);
  void set_oversized(Region& region, bool oversized);
  void report_oversized(const HostedTable& hosted);

  Time now_;
  Time next_event_ = kNever;
  std::array<Time, 8> alarms_ = {kNever, kNever, kNever, kNever, kNever, kNever, kNever, kNever};
  int index_;
  ServerState state_ = ServerState::kServing;
  Time started_;
  const ClusterSpec& spec_;
  Master& master_;

  Gate gate_;
  Intake intake_;
  WriteAheadLog wal_;
  Disk disk_;
  Throttle throttle_;
  Flusher flusher_;
  Compactor compactor_;
  Splitter splitter_;
  Closer closer_;

  Timers timers_;
  Agenda agenda_;
  Journal journal_;
  std::deque<Region> all_regions_;
  std::vector<Region*> regions_;
  std::vector<RegionReport> reports_;
  std::vector<Resize> resizes_;
  std::vector<Region*> in_transition_;
  std::vector<Region*> retired_;
  std::map<int, HostedTable> hosted_;  // by table
  int online_regions_ = 0;
  int user_regions_ = 0;
  int most_user_regions_ = 0;
};

}  // namespace splitsim
