#include "sim/server/warm_up.h"

#include "sim/base/prefetch.h"
#include "sim/server/region.h"

namespace splitsim {
namespace {

constexpr std::size_t kPartBytes = 136;
constexpr std::size_t kCountsBefore = 16;  // a shared pointer's, ahead of its object
constexpr std::size_t kMostFiles = 8;

std::span<const StoreFile> newest_files(const Store& store) {
  return std::span(store.files).last(std::min(kMostFiles, store.files.size()));
}

template <class Visit>
void for_each_file(std::span<Region* const> regions, Visit visit) {
  for (const Region* region : regions) {
    for (const Store& store : region->stores) {
      for (const StoreFile& file : newest_files(store)) visit(file);
    }
  }
}

}  // namespace

// Each pass follows the pointers that the one before has fetched.
void warm_up(std::span<Region* const> regions, bool with_contents) {
  for (const Region* region : regions) prefetch(region, sizeof(Region));
  for (const Region* region : regions) {
    prefetch(region->stores.data(), region->stores.size() * sizeof(Store));
    prefetch(region->inflows.data(), region->inflows.size() * sizeof(Inflow));
    prefetch(region->policy.get());
  }
  for (const Region* region : regions) {
    for (const Inflow& inflow : region->inflows)
      prefetch(reinterpret_cast<const char*>(inflow.slice.get()) - kCountsBefore, 96);
    for (const Store& store : region->stores)
      prefetch(newest_files(store).data(), newest_files(store).size_bytes() + sizeof(StoreFile));
  }
  if (with_contents)
    for_each_file(regions,
                  [](const StoreFile& file) { prefetch(file.content.first_part(), kPartBytes); });
}

}  // namespace splitsim
