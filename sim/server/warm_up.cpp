// Each pass follows the pointers that the one before has fetched.
#include "sim/server/warm_up.h"

#include "sim/base/prefetch.h"
#include "sim/server/region_server.h"

namespace splitsim {
namespace {

std::span<const StoreFile> newest_files(const Store& store, std::size_t most) {
  return std::span(store.files).last(std::min(most, store.files.size()));
}

void warm_up_flushes(std::span<Region* const> regions) {
  constexpr std::size_t kCountsBefore = 16;  // a shared pointer's, ahead of its object
  constexpr std::size_t kLikelyMerged = 2;   // with the file that is about to be flushed
  warm_up(regions);
  for (const Region* region : regions) {
    prefetch(region->policy.get(), 24);
    prefetch(region->server->reports().data() + region->slot);
    for (const Inflow& inflow : region->inflows)
      prefetch(reinterpret_cast<const char*>(inflow.slice.get()) - kCountsBefore, 96);
  }
  for (const Region* region : regions) {
    for (const Store& store : region->stores) warm_up(newest_files(store, kLikelyMerged));
  }
}

}  // namespace

void warm_up(std::span<RegionServer* const> servers, Time time) {
  thread_local std::vector<Region*> due;
  due.clear();
  for (const RegionServer* server : servers) prefetch(server, sizeof *server);
  for (const RegionServer* server : servers) {
    if (server->next_event() <= time) server->warm_up_lists();
  }
  for (RegionServer* server : servers) server->list_due(time, due);
  warm_up_flushes(due);
}

void warm_up(std::span<Region* const> regions) {
  constexpr std::size_t kMostFiles = 8;
  for (const Region* region : regions) prefetch(region, sizeof(Region));
  for (const Region* region : regions) {
    prefetch(region->stores.data(), region->stores.size() * sizeof(Store));
    prefetch(region->inflows.data(), region->inflows.size() * sizeof(Inflow));
    if (region->has_open_tabs) prefetch(region->tabs.data(), region->tabs.size() * sizeof(RowTab));
  }
  for (const Region* region : regions) {
    for (const Store& store : region->stores) {
      const std::span files = newest_files(store, kMostFiles);
      prefetch(files.data(), files.size_bytes() + sizeof(StoreFile));
      if (store.memstore.rows) prefetch(store.memstore.rows.get());
    }
  }
}

void warm_up(std::span<const StoreFile> files) {
  constexpr std::size_t kPartBytes = 128;
  for (const StoreFile& file : files) prefetch(file.content.first_part(), kPartBytes);
}

}  // namespace splitsim
