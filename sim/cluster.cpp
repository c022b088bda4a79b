#include "sim/cluster.h"

#include <algorithm>
#include <utility>

#include "sim/server/warm_up.h"

namespace splitsim {
namespace {

constexpr std::size_t kRegionsThatStayInCache = 500;

bool has_streams(const Table& table) { return !table.streams.empty(); }

void append_heirs(Region* region, std::vector<Region*>& heirs, std::vector<Region*>& pending) {
  for (pending = {region}; !pending.empty();) {
    Region* next = pending.back();
    pending.pop_back();
    // After a merge, several regions lead to the same heirs.
    const Key* covered = heirs.empty() ? nullptr : &heirs.back()->range().end;
    if (covered != nullptr && (covered->empty() || !next->range().ends_after(*covered))) continue;
    if (next->state != RegionState::kReplaced) {
      heirs.push_back(next);
    } else {
      pending.insert(pending.end(), {next->heirs.upper, next->heirs.lower});
    }
  }
}

}  // namespace

Cluster::Cluster(ClusterSpec spec, Observer& observer, int threads)
    : spec_(std::move(spec)), observer_(observer), workers_(threads), master_(*this) {
  Random random = Random(spec_.seed).fork("uptime");
  for (int index = 0; index < spec_.servers; ++index) {
    const Time uptime = spec_.uptime.value_or(static_cast<Time>(random.uniform() * kDay));
    servers_.push_back(&all_servers_.emplace_back(index, spec_, master_, now_, -uptime));
  }
}

RegionServer& Cluster::make_server() {
  return *servers_.emplace_back(
      &all_servers_.emplace_back(static_cast<int>(servers_.size()), spec_, master_, now_, now_));
}

Table& Cluster::add_table(const TableDefinition& definition) {
  return tables_.emplace_back(
      Table{.index = static_cast<int>(tables_.size()), .definition = &definition});
}

void Cluster::add_stream(const Stream& stream) {
  tables_[stream.table()].streams.push_back(&stream);
}

void Cluster::run(Time end) {
  end_ = end;
  do {
    find_watched();
    send_rows();
    now_ = std::max(now_, std::min(next_act(), next_watched_event()));
    for (RegionServer* server : watched_) server->run_until(now_);
    while (agenda_.next_time() <= now_) agenda_.take_next()();
  } while (now_ < end_);
  catch_up();
  for (RegionServer* server : servers_) server->end_spells();
  pass_on_events();
}

Agenda::Task Cluster::callback_from(RegionServer& server, Agenda::Task task) {
  std::shared_ptr<void> token = callbacks_[server.index()].lock();
  if (!token) callbacks_[server.index()] = token = std::make_shared<char>();
  return [this, &server, token, task = std::move(task)] { at(server.now(), task); };
}

void Cluster::find_watched() {
  std::erase_if(callbacks_, [](const auto& entry) { return entry.second.expired(); });
  std::erase_if(emptying_, [](const RegionServer* server) {
    return server->takes_regions() || server->regions().empty();
  });
  watched_ = spec_.settings.separate_daughters ? servers_ : emptying_;
  for (const auto& [index, token] : callbacks_) watched_.push_back(servers_[index]);
}

Time Cluster::next_watched_event() const {
  Time next = kNever;
  for (const RegionServer* server : watched_) next = std::min(next, server->next_event());
  return next;
}

RegionServer& Cluster::caught_up(RegionServer& server) const {
  server.run_until(now_);
  return server;
}

void Cluster::catch_up() {
  find_watched();
  for (RegionServer* server : watched_) server->run_until(now_);
  // Servers that only replay have just run with their rows, and a second call finds little to do.
  const bool runs_far = std::exchange(caught_up_at_, now_) < now_ &&
                        (row_sources_.empty() || std::ranges::any_of(tables_, has_streams));
  const auto catch_up_group = [this, runs_far](std::span<RegionServer* const> group) {
    if (runs_far && group.front()->regions().size() * servers_.size() > kRegionsThatStayInCache)
      warm_up(group, now_);
    for (RegionServer* server : group) {
      server->run_until(now_);
      server->intake().settle_refusing_regions();
      server->gate().update_all();
    }
  };
  runs_far ? for_each_group(catch_up_group) : catch_up_group(servers_);
  pass_on_events();
}

// Small enough that the threads finish together.
void Cluster::for_each_group(const std::function<void(std::span<RegionServer* const>)>& look) {
  const std::size_t size = std::clamp<std::size_t>(servers_.size() / 50, 1, 8);
  workers_.for_each((servers_.size() + size - 1) / size, [&](std::size_t group) {
    const std::span rest = std::span(servers_).subspan(group * size);
    look(rest.first(std::min(size, rest.size())));
  });
}

void Cluster::for_each_server(const std::function<void(RegionServer&)>& look) {
  for_each_group([&](std::span<RegionServer* const> group) {
    for (RegionServer* server : group) look(*server);
  });
}

void Cluster::pass_on_events() {
  for (RegionServer* server : servers_) {
    for (Event& event : server->journal()) observer_.observe(std::move(event));
    server->journal().clear();
  }
}

Event Cluster::event(EventKind kind, int table, std::string_view cause, std::string reason) const {
  return {.kind = kind,
          .time = now_,
          .began = now_,
          .table = table,
          .cause = cause,
          .reason = std::move(reason)};
}

const std::vector<Region*>& Cluster::regions_of(int table) {
  std::size_t retirements = 0;
  for (const RegionServer* server : servers_) retirements += server->retirements();
  std::vector<Region*>& regions = tables_[table].regions;
  if (std::exchange(tables_[table].retirements_seen, retirements) == retirements) return regions;

  std::vector<Region*> current;
  std::vector<Region*> pending;
  current.reserve(regions.size());
  for (Region* region : regions) {
    region->state == RegionState::kReplaced ? append_heirs(region, current, pending)
                                            : current.push_back(region);
  }
  return regions = std::move(current);
}

std::size_t Cluster::index_of(const std::vector<Region*>& regions, std::string_view key) {
  return static_cast<std::size_t>(
      std::ranges::partition_point(
          regions, [key](const Region* region) { return !region->range().ends_after(key); }) -
      regions.begin());
}

Region& Cluster::region_holding(int table, std::string_view key) {
  for (RegionServer* server : servers_) caught_up(*server);
  // The list may be stale, but its regions still cover the keys and point to their heirs.
  return tables_[table].regions[index_of(tables_[table].regions, key)]->heir_of(key);
}

std::vector<double> Cluster::waiting_writes() const {
  std::vector<double> waiting(tables_.size());
  for (RegionServer* server : servers_) {
    server->gate().add_held_writes(waiting);
    for (const Region* region : server->regions()) {
      for (const Inflow& inflow : region->inflows)
        waiting[region->info->table] += inflow.backlog.writes();
    }
  }
  for (const RowSource* source : row_sources_) source->add_waiting_writes(waiting);
  return waiting;
}

}  // namespace splitsim
