#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "policies/operations/admin.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// HBase's admin asks for one region after another, and gives up at the first refusal.
void split_from(const Admin& admin, const std::shared_ptr<const std::vector<Region*>>& regions,
                std::size_t index) {
  if (index == regions->size())
    return admin.report_done("asked to split " + counted(static_cast<double>(index), "region"));
  const ActionSpec& action = admin.action();
  Region* region = (*regions)[index];
  if (Region* moved = follow_moves(region, admin.cluster())) region = moved;
  SplitOrder order{.key = action.key, .motive = admin.motive()};
  (action.hangs_before_close ? order.hang_before_close : order.hang_while_offline) = action.hang;
  if (action.hang > 0) order.motive.reason += ", which hung for " + print_duration(action.hang);
  order.answered = [admin, regions, index, region](const std::optional<Refusal>& refusal) {
    if (!refusal)
      return admin.cluster().at(admin.cluster().now(),
                                [=] { split_from(admin, regions, index + 1); });
    const std::size_t unasked = regions->size() - index - 1;
    const std::string rest = unasked > 0
                                 ? fmt::format("; the {} after it went unasked",
                                               counted(static_cast<double>(unasked), "region"))
                                 : "";
    admin.report_refusal({refusal->cause, refusal->reason + rest}, region);
  };
  admin.master().force_split(*region, std::move(order));
}

}  // namespace

void split_regions(const Admin& admin) {
  const ActionSpec& action = admin.action();
  std::vector<Region*> regions =
      action.key && !action.region
          ? std::vector{&admin.cluster().region_holding(action.table, *action.key)}
          : admin.regions();
  split_from(admin, std::make_shared<std::vector<Region*>>(std::move(regions)), 0);
}

void merge_regions(const Admin& admin) {
  const ActionSpec& action = admin.action();
  const std::vector<Region*>& all = admin.cluster().regions_of(action.table);
  const auto first =
      all.begin() + static_cast<std::ptrdiff_t>(Cluster::index_of(all, *action.region));
  if (all.end() - first < action.count)
    return admin.report_refusal({"no_neighbour", "too few regions follow the one that it names"},
                                *first);
  if (const auto refusal = admin.master().merge({first, first + action.count}, admin.motive()))
    return admin.report_refusal(*refusal, *first);
  admin.report_done(fmt::format("asked to merge {} regions", action.count));
}

// Such a flush asks for any compaction that is needed, but checks for no split.
void flush_regions(const Admin& admin) {
  double asked = 0;
  for (Region* region : admin.regions()) {
    if (!region->starts_work()) continue;
    ++asked;
    region->server->flusher().flush_directly(*region, FlushTrigger::kRequested, [region] {
      if (std::ranges::any_of(region->stores, &Store::needs_compaction))
        region->server->compactor().request_for_all_stores(*region);
    });
  }
  admin.report_done("asked to flush " + counted(asked, "region"));
}

void compact_regions(const Admin& admin) {
  double asked = 0;
  for (Region* region : admin.regions()) {
    if (!region->starts_work()) continue;
    if (!switch_that_stops_compactions(*region).empty()) {
      return admin.report_refusal({"compaction_disabled",
                                   "compactions are turned off, by COMPACTION_ENABLED or "
                                   "hbase.regionserver.compaction.enabled"});
    }
    ++asked;
    for (Store& store : region->stores)
      region->server->compactor().request_major(*region, store, true);
  }
  admin.report_done("asked for a major compaction of " + counted(asked, "region"));
}

}  // namespace splitsim
