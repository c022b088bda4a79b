#include "sim/server/recent_writes.h"

#include <algorithm>

namespace splitsim {
namespace {

// The stream with most writes in the memstores, if any has some.
const Inflow* main_inflow(const Region& region) {
  const auto recent = [](const Inflow& inflow) {
    return inflow.slice->count(inflow.window_from, inflow.sent);
  };
  const auto found = std::ranges::max_element(region.inflows, {}, recent);
  return found != region.inflows.end() && recent(*found) > 0 ? &*found : nullptr;
}

// The replayed rows of the fullest memstore, or its newest file while they are too few to tell.
const Part* latest_rows(const Region& region) {
  constexpr double kTellingRows = 100;
  if (region.stores.empty()) return nullptr;
  const Store& store = *std::ranges::max_element(
      region.stores, {}, [](const Store& each) { return each.memstore.heap_bytes; });
  const Part* rows = store.memstore.rows.get();
  const Part* flushed = store.files.empty() ? nullptr : store.files.back().content.first_part();
  return rows != nullptr && (rows->cells().count >= kTellingRows || flushed == nullptr) ? rows
                                                                                        : flushed;
}

}  // namespace

double indivisible_share(const Region& region) {
  if (const Inflow* inflow = main_inflow(region))
    return inflow->slice->indivisible_share(inflow->window_from, inflow->sent);
  const Part* rows = latest_rows(region);
  return rows != nullptr ? rows->indivisible_share() : 0;
}

std::optional<Key> traffic_median(const Region& region) {
  if (const Inflow* inflow = main_inflow(region))
    return inflow->slice->median_row(inflow->window_from, inflow->sent);
  const Part* rows = latest_rows(region);
  return rows != nullptr ? std::optional(rows->row_at(0.5)) : std::nullopt;
}

double write_rate(const Region& region, Time now) {
  double rate = 0;
  for (const Inflow& inflow : region.inflows)
    rate += inflow.share.fraction * inflow.stream().pace().rate_at(now);
  if (region.last_batch == -1) return rate;
  double writes = region.writes;
  for (const RowTab& tab : region.tabs) writes += tab.writes;
  return std::max(rate, writes / to_seconds(std::max(kBatchPeriod, now - region.opened)));
}

}  // namespace splitsim
