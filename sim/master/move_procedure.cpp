#include <fmt/format.h>

#include <array>
#include <functional>

#include "sim/cluster.h"
#include "sim/master/master.h"

namespace splitsim {

void Master::move(Region& region, RegionServer& to, const Motive& motive,
                  std::function<void()> ended) {
  if (!ended) ended = [] {};
  close_all({&region}, [this, &region, &to, motive, ended] {
    if (region.crashed) return ended();
    cluster_.at(cluster_.now() + cluster_.spec().hardware.move_time,
                [this, &region, &to, motive, ended] {
                  with_live_server(&to, [this, &region, motive, ended](RegionServer& server) {
                    reopen(region, server, motive);
                    ended();
                  });
                });
  });
}

// A region that is between servers opens with the new descriptor anyway.
void Master::alter(int table, const TableDefinition& definition) {
  cluster_.catch_up();
  cluster_.redefine(table, definition);
  for (Region* region : cluster_.regions_of(table)) {
    if (region->state == RegionState::kOpen)
      move(*region, *region->server, {"alter", "the table was altered"});
  }
}

void Master::reopen(Region& closed, RegionServer& server, const Motive& motive) {
  RegionServer& old_server = cluster_.caught_up(*closed.server);
  old_server.intake().settle(closed);
  const bool moved = &server != &old_server;
  std::vector<Successor> successors(1);
  successors[0].info = closed.info;
  successors[0].server = &server;
  for (Store& store : closed.stores) {
    auto& files = successors[0].files.emplace_back();
    for (const StoreFile& file : store.files)
      files.emplace_back(reopen_file(file)).carry(old_server.index(), server.index());
    if (!store.flushing) continue;
    const StoreFile& replayed = files.emplace_back(std::move(*store.flushing));
    closed.hosted->tally.flushed[static_cast<std::size_t>(FlushTrigger::kRecovery)] +=
        {1, replayed.bytes};
  }
  if (moved) {
    Event& event = server.journal().emplace_back(server.event(EventKind::kMove, closed));
    event.began = closed.offline_since;
    event.bytes = closed.store_bytes();
    event.count = closed.refused_writes - closed.refused_before_offline;
    event.cause = motive.cause;
    event.reason = fmt::format("from server {}: {}", old_server.index(), motive.reason);
  }
  const bool has_merge_parents = awaits_janitor(closed);
  replace(std::array{&closed}, std::move(successors));
  closed.heirs.lower->has_merge_parents = has_merge_parents;
}

}  // namespace splitsim
