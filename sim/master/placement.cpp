// How the Master opens regions: those of a new table, and successors of closed ones.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <span>

#include "sim/cluster.h"
#include "sim/master/master.h"
#include "sim/server/steady_state.h"

namespace splitsim {

Master::Master(Cluster& cluster)
    : cluster_(cluster),
      random_(Random(cluster.spec().seed).fork("master")),
      started_(-cluster.spec().uptime.value_or(
          static_cast<Time>(random_.fork("uptime").uniform() * kDay))) {}

std::vector<RegionServer*> Master::destinations() const {
  std::vector<RegionServer*> servers = cluster_.servers();
  std::erase_if(servers, [](const RegionServer* server) { return !server->takes_regions(); });
  return servers;
}

// HBase deals regions in the order of one hash table, to servers in the order of another.
std::vector<RegionServer*> Master::deal(std::size_t regions, Random& random) const {
  std::vector<RegionServer*> servers = destinations();
  random.shuffle(servers);
  std::vector<RegionServer*> placement;
  for (std::size_t i = 0; i < regions; ++i) placement.push_back(servers[i % servers.size()]);
  random.shuffle(placement);
  return placement;
}

void Master::create_regions(Table& table, std::span<const Key> split_keys) {
  Random random = random_.fork(table.definition->name);
  const std::vector<RegionServer*> placement = deal(split_keys.size() + 1, random);
  for (std::size_t i = 0; i <= split_keys.size(); ++i) {
    KeyRange range{i > 0 ? split_keys[i - 1] : Key(),
                   i < split_keys.size() ? split_keys[i] : Key()};
    Region& region = placement[i]->open(
        table, std::make_shared<RegionInfo>(RegionInfo{table.index, std::move(range), 0}), {});
    placement[i]->opened(region);
    table.regions.push_back(&region);
  }
}

void Master::adopt_regions(Table& table, std::vector<ExistingRegion> regions) {
  constexpr Time kLongAgo = -365 * kDay;
  Random random = random_.fork(table.definition->name);
  const std::vector<RegionServer*> placement = deal(regions.size(), random);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    RegionServer& server =
        regions[i].server < 0 ? *placement[i] : *cluster_.servers()[regions[i].server];
    Region& region = server.open(table,
                                 std::make_shared<RegionInfo>(RegionInfo{
                                     table.index, std::move(regions[i].range), kLongAgo}),
                                 std::move(regions[i].files));
    redraw_jitter(region);
    server.count_in(region);
    region.opened = -1;
    table.regions.push_back(&region);
    adopted_.push_back(&region);
  }
}

void Master::assume_steady_state() {
  std::map<int, std::vector<Region*>> by_server;
  for (Region* region : adopted_) by_server[region->server->index()].push_back(region);
  for (const auto& [index, regions] : by_server) {
    RegionServer& server = *cluster_.servers()[index];
    fill_memstores(server, regions);
    for (Region* region : regions) server.compactor().region_adopted(*region);
  }
}

int Master::regions_in_transition() {
  int count = 0;
  for (RegionServer* server : cluster_.servers())
    count += cluster_.caught_up(*server).regions_in_transition();
  return count;
}

bool Master::holds_up_balancer() {
  skipped_runs_ = regions_in_transition() > 0 || recoveries_ > 0 ? skipped_runs_ + 1 : 0;
  most_skipped_runs_ = std::max(most_skipped_runs_, skipped_runs_);
  return skipped_runs_ > 0;
}

Time Master::file_work_time() const {
  const ClusterSpec& spec = cluster_.spec();
  return std::max<Time>(0, spec.hardware.split_time - spec.hardware.move_time);
}

void Master::with_live_server(RegionServer* preferred,
                              const std::function<void(RegionServer&)>& task) {
  if (preferred != nullptr && preferred->takes_regions())
    return task(cluster_.caught_up(*preferred));
  const std::vector<RegionServer*> live = destinations();
  if (!live.empty()) return task(cluster_.caught_up(*live[random_.below(live.size())]));
  awaiting_a_server_.emplace_back([this, preferred, task] { with_live_server(preferred, task); });
}

void Master::close_all(const std::vector<Region*>& regions, const std::function<void()>& closed) {
  if (regions.empty()) return closed();
  const auto open_regions = std::make_shared<std::size_t>(regions.size());
  for (Region* region : regions) {
    region->server->closer().close(*region,
                                   cluster_.callback_from(*region->server, [open_regions, closed] {
                                     if (--*open_regions == 0) closed();
                                   }));
  }
}

void Master::replace(std::span<Region* const> closed, std::vector<Successor> successors) {
  const Table& table = cluster_.table(closed.front()->info->table);
  std::vector<Region*> opened;
  opened.reserve(successors.size());
  for (Successor& successor : successors) {
    opened.push_back(
        &successor.server->open(table, std::move(successor.info), std::move(successor.files)));
  }
  for (Region* old : closed) {
    old->heirs = {opened.front(), opened.back(), opened.back()->range().start};
    old->server->intake().settle_refusing(*old);
    for (Region* heir : opened) {
      heir->server->intake().inherit_backlog(*heir, *old);
      if (heir->server != old->server) ++cluster_.departures_[lane_of_server(old->server->index())];
    }
    old->server->retire(*old);
  }
  // The daughter with fewer files opens sooner, and takes a free compaction thread first.
  closed.front()->random.shuffle(opened);
  std::ranges::stable_sort(opened, {}, &Region::file_count);
  for (Region* region : opened) region->server->opened(*region);
}

Region* follow_moves(Region* region, Cluster& cluster) {
  while (cluster.caught_up(*region->server), region->state == RegionState::kReplaced) {
    if (region->heirs.lower->info != region->info) return nullptr;
    region = region->heirs.lower;
  }
  return region;
}

}  // namespace splitsim
