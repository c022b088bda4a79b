#include "sim/master/master.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "sim/cluster.h"

namespace splitsim {

Master::Master(Cluster& cluster)
    : cluster_(cluster), random_(Random(cluster.spec().seed).fork("master")) {}

// HBase deals regions in the order of a hash table, to servers in the order of another.
void Master::create_regions(Table& table, std::span<const Key> split_keys) {
  Random random = random_.fork(table.definition->name);
  std::vector<RegionServer*> servers = cluster_.servers();
  random.shuffle(servers);
  std::vector<RegionServer*> placement;
  for (std::size_t i = 0; i <= split_keys.size(); ++i)
    placement.push_back(servers[i % servers.size()]);
  random.shuffle(placement);

  for (std::size_t i = 0; i <= split_keys.size(); ++i) {
    KeyRange range{i > 0 ? split_keys[i - 1] : Key(),
                   i < split_keys.size() ? split_keys[i] : Key()};
    Region& region = placement[i]->open(
        table,
        std::make_shared<RegionInfo>(RegionInfo{table.index, std::move(range), cluster_.now()}),
        {});
    placement[i]->opened(region);
    table.regions.push_back(&region);
  }
}

std::optional<Refusal> Master::objection_to_split(const Region& region, const Key& key) const {
  if (key == region.range().start) {
    return Refusal{
        "key_is_start_key",
        fmt::format("the split key, cut to its prefix, is '{}', the region's own start key",
                    print_key(key))};
  }
  if (!cluster_.table(region.info->table).definition->settings.split_enabled) {
    return Refusal{"split_disabled", "the table has SPLIT_ENABLED false"};
  }
  return std::nullopt;
}

void Master::split(Region& parent, SplitOrder order) {
  RegionServer& server = *parent.server;
  if (Event* refusal = parent.refusal.current()) refusal->time = server.now();
  Event event = server.event(EventKind::kSplit, parent);
  event.bytes = parent.split_size();
  event.threshold = parent.threshold;
  event.cause = order.cause;
  event.reason = std::move(order.reason);

  server.closer().close(parent, [this, &parent, &server, key = std::move(order.key), event](
                                    Time offline_since, double refused_before) mutable {
    event.began = offline_since;
    event.count = -refused_before;
    Agenda::Task open = [this, &parent, key, event] { open_daughters(parent, key, event); };
    const Time time = server.now() + server.hardware().split_time;
    server.settings().separate_daughters ? cluster_.at(time, std::move(open))
                                         : server.at(time, std::move(open));
  });
}

RegionServer& Master::server_for_upper_daughter(RegionServer& of_parent) {
  if (!of_parent.settings().separate_daughters || cluster_.servers().size() < 2) return of_parent;
  std::vector<RegionServer*> others = cluster_.servers();
  std::erase(others, &of_parent);
  return cluster_.caught_up(*others[random_.below(others.size())]);
}

void Master::open_daughters(Region& parent, const Key& key, Event split) {
  RegionServer& server = parent.server->settings().separate_daughters
                             ? cluster_.caught_up(*parent.server)
                             : *parent.server;
  std::vector<Successor> daughters;
  for (KeyRange range : {KeyRange{parent.range().start, key}, KeyRange{key, parent.range().end}}) {
    Successor daughter{.server = daughters.empty() ? &server : &server_for_upper_daughter(server)};
    for (const Store& store : parent.stores) {
      auto& files = daughter.files.emplace_back();
      for (const StoreFile& file : store.files) {
        if (auto piece = inherit(file, range)) files.push_back(std::move(*piece));
      }
    }
    daughter.info = std::make_shared<RegionInfo>(
        RegionInfo{parent.info->table, std::move(range), server.now()});
    split.related.push_back(daughter.info);
    daughters.push_back(std::move(daughter));
  }
  server.intake().settle(parent);
  split.time = server.now();
  split.count += parent.refused_writes;
  server.journal().push_back(std::move(split));
  replace(std::array{&parent}, std::move(daughters));
  for (const Region* daughter : parent.successors) {
    if (daughter->reference_count() > 0) continue;
    server.journal().push_back(daughter->server->event(EventKind::kReferencesCompacted, *daughter));
  }
}

void Master::replace(std::span<Region* const> closed, std::vector<Successor> successors) {
  const Table& table = cluster_.table(closed.front()->info->table);
  std::vector<Region*> opened;
  for (Successor& successor : successors) {
    opened.push_back(
        &successor.server->open(table, std::move(successor.info), std::move(successor.files)));
  }
  for (Region* old : closed) {
    old->successors = opened;
    old->server->intake().settle_refusing_regions();
    for (Region* heir : opened) heir->server->intake().inherit_backlog(*heir, *old);
    old->server->retire(*old);
  }
  // The daughter with fewer files opens sooner, and takes a free compaction thread first.
  closed.front()->random.shuffle(opened);
  std::ranges::stable_sort(opened, {}, &Region::file_count);
  for (Region* region : opened) region->server->opened(*region);
}

}  // namespace splitsim
