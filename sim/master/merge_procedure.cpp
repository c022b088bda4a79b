#include <algorithm>
#include <memory>
#include <optional>

#include "sim/cluster.h"
#include "sim/master/master.h"

namespace splitsim {

// The catalog janitor removes a merge's parents at its first run after the references are archived.
bool Master::awaits_janitor(const Region& region) const {
  if (!region.has_merge_parents) return false;
  Time archived = region.opened;
  for (const Store& store : region.stores)
    archived = std::max(archived, store.references > 0 ? kNever : store.references_archived_at);
  return chore(cluster_.spec().settings.janitor_period).next_after(archived) > cluster_.now();
}

std::optional<Refusal> Master::merge(const std::vector<Region*>& regions, const Motive& motive) {
  if (cluster_.spec().settings.version < Version{0, 98})
    return Refusal{"version", "HBase 0.94 cannot merge regions that are online"};
  if (!switches_.merge) return Refusal{"merge_switch_off", "the cluster's merge switch is off"};
  if (!cluster_.table(regions[0]->info->table).definition->settings.merge_enabled)
    return Refusal{"merge_disabled", "the table has MERGE_ENABLED false"};
  for (const Region* region : regions) {
    const std::string name = "the region " + print_range(region->range());
    if (region->state != RegionState::kOpen)
      return Refusal{"not_open", name + " is not open, as it is being split, merged or moved"};
    if (region->has_references(cluster_.now()))
      return Refusal{"references",
                     name + " has references, which must be compacted and archived first"};
    if (awaits_janitor(*region)) {
      return Refusal{"janitor", name +
                                    " came from a merge that the catalog janitor has not cleaned "
                                    "up yet (hbase.catalogjanitor.interval)"};
    }
  }
  close_all(regions, [this, regions, motive] {
    const bool failed = std::ranges::any_of(regions, &Region::crashed);
    for (Region* region : regions)
      region->out_of_transition_until = failed ? 0 : cluster_.now() + file_work_time();
    cluster_.at(cluster_.now() + cluster_.spec().hardware.split_time, [this, regions, motive,
                                                                       failed] {
      if (!failed)
        return with_live_server(regions[0]->server, [this, regions, motive](RegionServer& server) {
          open_merged(regions, motive, server);
        });
      for (Region* region : regions) {
        if (region->crashed) continue;
        with_live_server(region->server, [this, region](RegionServer& server) {
          reopen(*region, server, {"rollback", "a crash undid a merge"});
        });
      }
    });
  });
  return std::nullopt;
}

void Master::open_merged(const std::vector<Region*>& parents, const Motive& motive,
                         RegionServer& server) {
  Successor merged{.server = &server,
                   .files = std::vector<std::vector<StoreFile>>(parents[0]->stores.size())};
  Event event = server.event(EventKind::kMerge);
  Time youngest = -kNever;
  for (Region* parent : parents) {
    cluster_.caught_up(*parent->server).intake().settle(*parent);
    for (std::size_t family = 0; family < parent->stores.size(); ++family) {
      for (const StoreFile& file : parent->stores[family].files) {
        StoreFile& reference = merged.files[family].emplace_back(reopen_file(file));
        reference.is_reference = true;
        reference.carry(parent->server->index(), server.index());
      }
    }
    youngest = std::max(youngest, parent->info->created);
    event.related.push_back(parent->info);
    event.began = std::min(event.began, parent->offline_since);
    event.bytes += parent->store_bytes();
    event.count += parent->refused_writes - parent->refused_before_offline;
  }
  event.table = parents[0]->info->table;
  event.region = merged.info = std::make_shared<RegionInfo>(
      RegionInfo{event.table,
                 {parents.front()->range().start, parents.back()->range().end},
                 youngest + kMillisecond});
  event.cause = motive.cause;
  event.reason = motive.reason;
  event.setting = motive.setting;
  server.journal().push_back(std::move(event));

  std::vector<Successor> successors;
  successors.push_back(std::move(merged));
  replace(parents, std::move(successors));
  parents[0]->heirs.lower->has_merge_parents = true;
}

}  // namespace splitsim
