// Cuts a table that exists at given keys, in rounds, as references allow.
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "policies/operations/admin.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

struct Progress {
  int rounds = 0;
  bool refused = false;
};

// A region's middle cut comes first, so the rounds needed grow with the logarithm of its cuts.
void run_round(const Admin& admin, const std::shared_ptr<Progress>& progress) {
  Cluster& cluster = admin.cluster();
  const ActionSpec& action = admin.action();
  cluster.catch_up();
  bool finished = true;
  std::vector<std::pair<Region*, std::span<const Key>>> ready;
  for (Region* region : cluster.regions_of(action.table)) {
    const auto first = std::ranges::upper_bound(action.splits, region->range().start);
    const auto last = std::partition_point(first, action.splits.end(), [region](const Key& key) {
      return region->range().ends_after(key);
    });
    const bool waits = region->state != RegionState::kOpen || region->has_references(cluster.now());
    finished &=
        first == last && !(waits && progress->rounds > 0 && region->info->created >= action.at);
    if (first != last && !waits) ready.emplace_back(region, std::span(first, last));
  }
  if (finished)
    return admin.report_done(fmt::format("applied {} in {}",
                                         counted(static_cast<double>(action.splits.size()), "cut"),
                                         counted(progress->rounds, "round")));

  std::ranges::stable_sort(ready, std::greater(),
                           [](const auto& each) { return each.second.size(); });
  ready.resize(std::min<std::size_t>(ready.size(), action.budget));
  progress->rounds += ready.empty() ? 0 : 1;
  for (const auto& [region, cuts] : ready) {
    admin.master().force_split(
        *region,
        {.key = cuts[cuts.size() / 2],
         .motive = admin.motive(),
         .answered = [admin, progress, refused = region](const std::optional<Refusal>& refusal) {
           if (refusal && !std::exchange(progress->refused, true))
             admin.report_refusal(*refusal, refused);
         }});
  }
  if (!progress->refused)
    cluster.at(cluster.now() + action.every, [admin, progress] { run_round(admin, progress); });
}

}  // namespace

void apply_splits(const Admin& admin) { run_round(admin, std::make_shared<Progress>()); }

}  // namespace splitsim
