#include "sim/server/next_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/text.h"
#include "sim/server/recent_writes.h"
#include "sim/server/region_server.h"

namespace splitsim {

NextCheck next_check(const Region& region) {
  RegionServer& server = *region.server;
  const Time now = server.now();
  if (region.state != RegionState::kOpen) return {"it is being closed", true};
  if (region.split_size() <= region.threshold) {
    if (region.table->splitter_stops >= now)
      return {"only the managed splitter will split it, when its budget allows", true};
    return {
        fmt::format("the managed splitter stopped at {}, and the table's policy will not split it",
                    print_duration(region.table->splitter_stops))};
  }
  if (std::ranges::any_of(region.stores,
                          [](const Store& store) { return store.compactions_requested > 0; })) {
    return {"the next check comes when its compaction ends", true};
  }
  const bool written =
      write_rate(region, now - 1) > 0 || std::ranges::any_of(region.stores, [](const Store& store) {
        return !store.memstore.empty();
      });
  if (written) return {"the next check comes with its next flush", true};
  Time first = kNever;
  bool major = false;
  for (const Store& store : region.stores) {
    const bool minor =
        store.needs_compaction() && select_compaction(store, {now, false, false}).files.size() > 0;
    const Time due = server.compactor().next_check(
        store, std::max(now + 1, minor ? now : major_compaction_due(store.files, *store.family)));
    if (due < first) major = !minor;
    first = std::min(first, due);
  }
  if (first == kNever || !region.settings().compaction_enabled) {
    return {
        "nothing will check it, as HBase has no timer for splits; only writes, a split by hand or "
        "a major compaction will"};
  }
  return {fmt::format("without writes, nothing checks it until the {} that starts at {}",
                      major ? "periodic major compaction" : "compaction checker's compaction",
                      print_duration(first))};
}

}  // namespace splitsim
