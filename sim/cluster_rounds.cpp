// How the cluster has its row sources send: in rounds, and in each round lane by lane.
#include <algorithm>
#include <vector>

#include "sim/cluster.h"

namespace splitsim {
namespace {

constexpr std::size_t kRowsWorthSharing = 512;

}  // namespace

void Cluster::send_rows() {
  const auto is_due = [this](RowSource* source) { return source->next_time() <= next_act(); };
  while (std::ranges::any_of(row_sources_, is_due)) {
    RowSource::Round all{next_act(), 0};
    for (RowSource* source : row_sources_) {
      const RowSource::Round own = source->begin_round(all.until);
      all = {own.until, all.rows + own.rows};
    }
    if (!watched_.empty()) run_watched_lanes(all.until);
    const Time until = std::min(all.until, next_act());
    const auto send = [this, until](std::size_t lane) { send_lane_until(lane, until); };
    if (all.rows >= kRowsWorthSharing) {
      workers_.for_each(kLanes, send);
    } else {
      for (std::size_t lane = 0; lane < kLanes; ++lane) send(lane);
    }
    for (RowSource* source : row_sources_) source->end_round(until);
  }
}

// Any batch or event may bring the Master's next act forward, so these go first, and step by step.
void Cluster::run_watched_lanes(Time time) {
  std::vector<std::size_t> lanes;
  for (const RegionServer* server : watched_) {
    if (std::ranges::count(lanes, lane_of_server(server->index())) == 0)
      lanes.push_back(lane_of_server(server->index()));
  }
  while (true) {
    const Time until = std::min(time, next_act());
    Time batch = kNever;
    for (const std::size_t lane : lanes)
      batch = std::min(batch, first_source(lane).next_ready(lane));
    if (const Time event = next_watched_event(); event < std::min(batch, until)) {
      now_ = std::max(now_, event);
      for (RegionServer* server : watched_) server->run_until(now_);
    } else if (batch <= until) {
      now_ = batch;
      for (const std::size_t lane : lanes) send_lane_until(lane, batch);
    } else {
      return;
    }
  }
}

RowSource& Cluster::first_source(std::size_t lane) const {
  return **std::ranges::min_element(row_sources_, {},
                                    [lane](RowSource* source) { return source->next_ready(lane); });
}

// A server's clock never goes back, so the sources take turns in order of time. At one time they
// go in their own order, so that a server's rows do not depend on its lane's other servers.
void Cluster::send_lane_until(std::size_t lane, Time time) {
  while (true) {
    RowSource& first = first_source(lane);
    if (first.next_ready(lane) > time) return;
    Time turn_ends = time;
    Time lead = 1;  // of the sources that come before it
    for (RowSource* other : row_sources_) {
      if (other == &first) {
        lead = 0;
      } else {
        turn_ends = std::min(turn_ends, other->next_ready(lane) - lead);
      }
    }
    first.send_until(lane, turn_ends);
  }
}

}  // namespace splitsim
