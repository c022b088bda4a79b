#include "sim/server/region_server.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/base/prefetch.h"
#include "sim/server/warm_up.h"

namespace splitsim {

RegionServer::RegionServer(int index, const ClusterSpec& spec, Master& master, Time now,
                           Time started)
    : now_(now),
      index_(index),
      started_(started),
      spec_(spec),
      master_(master),
      gate_(*this),
      intake_(*this, gate_),
      wal_(*this),
      disk_(*this),
      throttle_(*this),
      flusher_(*this),
      compactor_(*this),
      splitter_(*this),
      closer_(*this) {}

void RegionServer::run_next_event() {
  auto* const due = std::ranges::find(alarms_, next_event_);
  // An alarm that was put off leaves `next_event_` too early.
  if (due != alarms_.end()) {
    now_ = std::max(now_, std::exchange(*due, kNever));
    switch (static_cast<Alarm>(due - alarms_.begin())) {
      case Alarm::kFill:
        intake_.review_due_regions();
        break;
      case Alarm::kLevels:
        gate_.check_levels();
        break;
      case Alarm::kDisk:
        disk_.finish_due_job();
        break;
      case Alarm::kTimers: {
        const Timers::Timer timer = timers_.take_next();
        *due = timers_.next_time();
        timer.handler(*timer.region);
        break;
      }
      case Alarm::kAgenda: {
        const Agenda::Task task = agenda_.take_next();
        *due = agenda_.next_time();
        task();
        break;
      }
      case Alarm::kTune:
        throttle_.apply();
        break;
      case Alarm::kWalAge:
        wal_.roll_for_age();
        break;
      case Alarm::kChecker:
        warm_up(regions_);
        compactor_.run_checker();
        break;
    }
  }
  next_event_ = std::reduce(alarms_.begin(), alarms_.end(), kNever,
                            [](Time a, Time b) { return std::min(a, b); });
}

void RegionServer::warm_up_lists() const {
  timers_.warm_up();
  gate_.warm_up();
  intake_.warm_up();
  disk_.warm_up();
  compactor_.warm_up();
  if (!hosted_.empty()) prefetch(&*hosted_.begin(), sizeof(HostedTable));
}

void RegionServer::list_due(Time time, std::vector<Region*>& regions) {
  timers_.list_due(time, regions);
  intake_.list_due(time, regions);
}

void RegionServer::set_timer(Time time, Region& region, Timers::Handler handler) {
  timers_.add(time, region, handler);
  set_alarm(Alarm::kTimers, timers_.next_time());
}

void RegionServer::at(Time time, Agenda::Task task) {
  agenda_.add(time, std::move(task));
  set_alarm(Alarm::kAgenda, agenda_.next_time());
}

Region& RegionServer::open(const Table& table, RegionRef info,
                           std::vector<std::vector<StoreFile>> files) {
  Region& region = all_regions_.emplace_back();
  region.server = this;
  region.hosted = &hosted_[table.index];
  region.hosted->index = table.index;
  region.hosted->server = this;
  region.table = table.definition;
  region.info = std::move(info);
  region.opened = region.accepting_changed = region.settled_at = now_;
  const Random own = Random(spec_.seed)
                         .fork(region.table->name)
                         .fork(region.range().start)
                         .fork(region.range().end)
                         .fork(now_);
  region.random = own.fork("flushes");
  region.write_noise = own.fork("writes");
  Random for_policy = own.fork("policy");
  region.policy = region.table->make_policy(for_policy);
  flusher_.draw_periodic_delay(region);
  region.slot = regions_.size();
  regions_.push_back(&region);
  reports_.push_back({&region, 0, region.info->created, now_, table.index});

  region.stores = std::vector<Store>(region.settings().families.size());
  region.tabs.resize(region.stores.size());
  for (RowTab& tab : region.tabs) tab.hosted = region.hosted;
  files.resize(region.stores.size());
  for (std::size_t i = 0; i < region.stores.size(); ++i) {
    Store& store = region.stores[i];
    store.family = &region.settings().families[i];
    store.last_flush = now_;
    for (StoreFile& file : files[i]) {
      region.sequence_id = std::max(region.sequence_id, file.sequence_id + 1);
      store.add(std::move(file));
    }
  }
  region.opened_with_references = region.reference_count() > 0;
  intake_.connect(region, table);
  set_alarm(Alarm::kLevels, now_);
  return region;
}

void RegionServer::opened(Region& region) {
  count_in(region);
  compactor_.region_opened(region);
}

void RegionServer::count_in(Region& region) {
  Tally& tally = region.hosted->tally;
  tally.most_regions = std::max(tally.most_regions, ++tally.regions);
  if (!region.table->is_system) most_user_regions_ = std::max(most_user_regions_, ++user_regions_);
  count_online(region, +1);
  for (Store& store : region.stores) files_changed(region, store, store.bytes);
}

void RegionServer::bulk_load(Region& region, std::vector<std::vector<StoreFile>> files,
                             bool after_own_flush) {
  for (std::size_t family = 0; family < files.size(); ++family) {
    Store& store = region.stores[family];
    const std::int64_t bytes_before = store.bytes;
    for (StoreFile& file : files[family]) {
      file.sequence_id = after_own_flush ? region.flush.flushed_sequence_id : -1;
      store.add(std::move(file));
    }
    if (files[family].empty()) continue;
    files_changed(region, store, store.bytes - bytes_before);
    if (region.settings().compact_after_bulk_load && store.needs_compaction() &&
        store.compactions_requested == 0)
      compactor_.request(region, store);
  }
}

void RegionServer::start_process() {
  state_ = ServerState::kStarting;
  started_ = now_;
}

std::vector<Region*> RegionServer::crash() {
  std::vector<Region*> lost = regions_;
  std::erase_if(lost, [](const Region* region) { return region->state >= RegionState::kClosed; });
  disk_.drop_all();
  for (Region* region : lost) {
    if (region->state == RegionState::kOpen) begin_transition(*region);
    if (region->state < RegionState::kClosing) stop_serving(*region);
    region->crashed = true;
  }
  for (Region* region : lost) {
    flusher_.recover(*region);
    take_offline(*region);
  }
  compactor_.drop_all();
  gate_.flush_ended();
  for (Region* region : lost) work_ended(*region);
  return lost;
}

int RegionServer::regions_in_transition() const {
  return static_cast<int>(std::ranges::count_if(in_transition_, [this](const Region* region) {
    return region->out_of_transition_until <= now_;
  }));
}

void RegionServer::stop_serving(Region& region) {
  intake_.stop_accepting(region);
  region.state = RegionState::kClosing;
  region.offline_since = now_;
  region.refused_before_offline = region.refused_writes;
}

void RegionServer::take_offline(Region& region) {
  region.state = RegionState::kClosed;
  region.refusal.end(journal_);
  region.stall.end(journal_);
  for (Store& store : region.stores)
    throttle_.replace_pressure(std::exchange(store.counted_pressure, 0), 0);
  set_oversized(region, false);
  count_online(region, -1);
}

void RegionServer::retire(Region& region) {
  intake_.disconnect(region);
  region.hosted->tally.store_bytes -= region.store_bytes();
  for (const Store& store : region.stores)
    region.hosted->tally.remote_bytes -= store.counted_remote_bytes;
  --region.hosted->tally.regions;
  user_regions_ -= region.table->is_system ? 0 : 1;
  region.state = RegionState::kReplaced;
  region.stores = std::vector<Store>();
  region.policy.reset();
  regions_[region.slot] = regions_.back();
  regions_[region.slot]->slot = region.slot;
  regions_.pop_back();
  reports_[region.slot] = reports_.back();
  reports_.pop_back();
  std::erase(in_transition_, &region);
  retired_.push_back(&region);
}

void RegionServer::count_online(Region& region, int change) {
  online_regions_ += change;
  const int count = region.hosted->online_regions += change;
  if (change > 0) region.threshold = region.policy->threshold(count);
  if (count > SplitPolicy::kLargestCountThatMatters) return;
  for (Region* other : regions_) {
    if (other->hosted != region.hosted || other->state >= RegionState::kClosed) continue;
    other->threshold = other->policy->threshold(count);
    set_oversized(*other, other->is_oversized());
  }
}

void RegionServer::files_changed(Region& region, Store& store, std::int64_t added_bytes) {
  Tally& tally = region.hosted->tally;
  tally.store_bytes += added_bytes;
  tally.remote_bytes +=
      store.remote_bytes - std::exchange(store.counted_remote_bytes, store.remote_bytes);
  RegionReport& report = reports_[region.slot];
  const std::int64_t megabytes_before = report.megabytes();
  report.store_bytes = region.store_bytes();
  if (resizes_.size() <= reports_.size())
    resizes_.push_back({region.slot, report.megabytes() - megabytes_before});
  tally.note_files(region.store_bytes(), store.file_count());
  const double pressure = store.pressure();
  if (pressure != store.counted_pressure)
    throttle_.replace_pressure(std::exchange(store.counted_pressure, pressure), pressure);
  set_oversized(region, region.is_oversized());
  flusher_.files_removed(region);
}

void RegionServer::set_oversized(Region& region, bool oversized) {
  if (std::exchange(region.oversized, oversized) == oversized) return;
  HostedTable& hosted = *region.hosted;
  if (oversized && hosted.oversized_regions++ == 0) hosted.oversized_since = now_;
  if (!oversized && --hosted.oversized_regions == 0) report_oversized(hosted);
}

void RegionServer::report_oversized(const HostedTable& hosted) {
  if (hosted.oversized_since == now_) return;
  Event& spell = journal_.emplace_back(event(EventKind::kOversized));
  spell.table = hosted.index;
  spell.began = hosted.oversized_since;
}

void RegionServer::work_ended(Region& region) {
  if (region.when_idle.empty()) return;
  for (const auto& task : std::exchange(region.when_idle, {})) task();
}

void RegionServer::after_flush(Region& region, const std::function<void()>& task) {
  region.when_idle.emplace_back([this, &region, task, began = region.flush.began] {
    region.flush.running&& region.flush.began == began ? after_flush(region, task) : task();
  });
}

void RegionServer::restart_peaks() {
  for (auto& [index, hosted] : hosted_) hosted.tally.restart_peaks();
  for (const Region* region : regions_) {
    for (const Store& store : region->stores)
      region->hosted->tally.note_files(region->store_bytes(), store.file_count());
  }
  most_user_regions_ = user_regions_;
  compactor_.restart_peak();
}

void RegionServer::end_spells() {
  for (Region* region : regions_) {
    if (Event* refusal = region->refusal.current(); refusal != nullptr && region->oversized)
      refusal->time = now_;
    region->refusal.end(journal_);
    region->stall.end(journal_);
  }
  for (const auto& [index, hosted] : hosted_) {
    if (hosted.oversized_regions > 0) report_oversized(hosted);
  }
  gate_.end_spell();
  compactor_.end_waits();
}

void RegionServer::begin_interval() {
  intake_.begin_interval();
  retired_.clear();
}

Event RegionServer::event(EventKind kind) const {
  return {.kind = kind, .time = now_, .began = now_, .server = index_};
}

Event RegionServer::event(EventKind kind, const Region& region) const {
  Event about_region = event(kind);
  about_region.table = region.info->table;
  about_region.region = region.info;
  return about_region;
}

Event* RegionServer::report_work(EventKind kind, const Region& region, Time began,
                                 std::int64_t bytes) {
  if (!spec_.reports_all_work && !holds_followed_key(region)) return nullptr;
  Event& work = journal_.emplace_back(event(kind, region));
  work.began = began;
  work.bytes = bytes;
  return &work;
}

}  // namespace splitsim
