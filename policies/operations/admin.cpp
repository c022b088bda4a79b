#include "policies/operations/admin.h"

#include <fmt/format.h>

#include <algorithm>

namespace splitsim {

std::vector<Region*> Admin::regions() const {
  if (action_->region) return {&cluster_->region_holding(action_->table, *action_->region)};
  return cluster_->regions_of(action_->table);
}

Motive Admin::motive() const {
  return {"operator",
          fmt::format("the operator's {} ({})", action_->name, action_->origin.short_text())};
}

void Admin::report_done(std::string outcome) const {
  Event event =
      cluster_->event(EventKind::kAction, action_->table, action_->name, std::move(outcome));
  event.began = began_;
  cluster_->report(std::move(event));
}

void Admin::report_refusal(const Refusal& refusal, const Region* region) const {
  Event event =
      cluster_->event(EventKind::kActionRefused, action_->table, refusal.cause,
                      fmt::format("HBase refused {}: {}", motive().reason, refusal.reason));
  event.began = began_;
  if (region != nullptr) event.region = region->info;
  cluster_->report(std::move(event));
}

Time next_poll(const Cluster& cluster, Time asked) {
  const std::vector<Time>& polls = cluster.spec().settings.client.retry_after;
  const auto next = std::ranges::lower_bound(polls, cluster.now() - asked);
  return next == polls.end() ? cluster.now() : asked + *next;
}

}  // namespace splitsim
