#include "sim/server/backlog.h"

#include <algorithm>

namespace splitsim {
namespace {

constexpr std::size_t kMostCohorts = 8;

}  // namespace

double Backlog::writes() const {
  double sum = 0;
  for (const Cohort& cohort : cohorts_) sum += cohort.writes * (1 - cohort.taken_share);
  return sum;
}

void Backlog::add(Time first_sent, Time last_sent, double writes) {
  if (writes <= 0) return;
  const auto place = std::ranges::upper_bound(cohorts_, first_sent, {}, &Cohort::first_sent);
  cohorts_.insert(place, {std::min(first_sent, last_sent - 1), last_sent, writes});
  if (cohorts_.size() <= kMostCohorts) return;

  const auto joint_span = [](auto older) { return older[1].last_sent - older[0].first_sent; };
  auto closest = cohorts_.begin();
  for (auto older = closest; older + 1 != cohorts_.end(); ++older) {
    if (joint_span(older) < joint_span(closest)) closest = older;
  }
  closest->last_sent = std::max(closest->last_sent, closest[1].last_sent);
  closest->writes += closest[1].writes;
  cohorts_.erase(closest + 1);
}

void Backlog::add(const Backlog& other, double share) {
  for (const Cohort& cohort : other.cohorts_)
    add(cohort.first_sent, cohort.last_sent, cohort.writes * share);
}

double Backlog::take_failed(const ClientSettings& client, Time now) {
  const Time oldest_alive = now - client.patience();
  double failed = 0;
  for (Cohort& cohort : cohorts_) {
    const Time cut = std::clamp(oldest_alive, cohort.first_sent, cohort.last_sent);
    const double lost = cohort.writes * (static_cast<double>(cut - cohort.first_sent) /
                                         static_cast<double>(cohort.last_sent - cohort.first_sent));
    failed += lost;
    cohort.writes -= lost;
    cohort.first_sent = cut;
  }
  std::erase_if(cohorts_,
                [](const Cohort& cohort) { return cohort.first_sent == cohort.last_sent; });
  return failed;
}

// Each write returns with its first retry at or after `since`.
double Backlog::Cohort::returning_share(const ClientSettings& client, Time since, Time time) const {
  Time covered = 0;
  Time previous = 0;
  for (const Time after : client.retry_after) {
    const Time from = std::max(first_sent, since - after);
    const Time to = std::min({last_sent, time - after, since - previous});
    covered += std::max<Time>(0, to - from);
    if (from == first_sent) break;
    previous = after;
  }
  return static_cast<double>(covered) / static_cast<double>(last_sent - first_sent) - taken_share;
}

double Backlog::returning(const ClientSettings& client, Time since, Time time) const {
  double sum = 0;
  for (const Cohort& cohort : cohorts_)
    sum += cohort.writes * cohort.returning_share(client, since, time);
  return sum;
}

void Backlog::take_returning(const ClientSettings& client, Time since, Time time, double share) {
  for (Cohort& cohort : cohorts_)
    cohort.taken_share += share * cohort.returning_share(client, since, time);
  std::erase_if(cohorts_, [](const Cohort& cohort) { return cohort.taken_share > 1 - 1e-12; });
}

void Backlog::pause() {
  for (Cohort& cohort : cohorts_) {
    cohort.writes *= 1 - cohort.taken_share;
    cohort.taken_share = 0;
  }
}

}  // namespace splitsim
