#include "sim/server/warm_up.h"

#include "sim/base/prefetch.h"
#include "sim/server/region.h"

namespace splitsim {
namespace {

std::span<const StoreFile> newest_files(const Store& store, std::size_t most) {
  return std::span(store.files).last(std::min(most, store.files.size()));
}

}  // namespace

// Each pass follows the pointers that the one before has fetched.
void warm_up_stores(std::span<Region* const> regions) {
  for (const Region* region : regions) prefetch(region, sizeof(Region));
  for (const Region* region : regions) {
    prefetch(region->stores.data(), region->stores.size() * sizeof(Store));
    prefetch(region->inflows.data(), region->inflows.size() * sizeof(Inflow));
  }
}

void warm_up(std::span<Region* const> regions) {
  constexpr std::size_t kCountsBefore = 16;  // a shared pointer's, ahead of its object
  constexpr std::size_t kMostFiles = 8;
  warm_up_stores(regions);
  for (const Region* region : regions) {
    prefetch(region->policy.get(), 24);
    for (const Inflow& inflow : region->inflows)
      prefetch(reinterpret_cast<const char*>(inflow.slice.get()) - kCountsBefore, 96);
    for (const Store& store : region->stores) {
      const std::span files = newest_files(store, kMostFiles);
      prefetch(files.data(), files.size_bytes() + sizeof(StoreFile));
    }
  }
}

void warm_up_contents(const Store& store) {
  constexpr std::size_t kPartBytes = 128;
  constexpr std::size_t kMostFiles = 4;
  if (store.file_count() + 1 < store.family->compaction.min_files) return;
  for (const StoreFile& file : newest_files(store, kMostFiles))
    prefetch(file.content.first_part(), kPartBytes);
}

}  // namespace splitsim
