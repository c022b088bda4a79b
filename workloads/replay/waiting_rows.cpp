#include "workloads/replay/waiting_rows.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "workloads/replay/strays.h"

namespace splitsim {
namespace {

double writes_in(const TraceRow& row) { return row.continues_write ? 0 : 1; }

// Rows that have waited are no longer in the cache.
template <class Queue>
void prefetch_later(const Queue& queue) {
  constexpr std::size_t kAhead = 16;
  if (queue.size() > kAhead) prefetch(&queue[kAhead], sizeof queue[0]);
}

}  // namespace

WaitingRows::Row::Row(const RoutedRow& row)
    : RoutedRow(row), key_bytes(row.key_data, row.key_data + row.key_size) {
  key_data = key_bytes.data();
}

WaitingRows::WaitingRows(const Cluster& cluster, const RowWriter& writer, std::size_t lane)
    : writer_(writer),
      lane_(lane),
      departures_(cluster.departures()[lane]),
      client_(cluster.spec().settings.client),
      backing_off_(client_.retry_after.size()),
      writes_(cluster.tables().size()) {}

void WaitingRows::count(const Row& row, int rows) {
  size_ += rows;
  writes_[row.table] += rows * writes_in(row);
}

void WaitingRows::plan() {
  next_time_ = next_poll_;
  for (std::size_t i = 0; i < backing_off_.size(); ++i) {
    if (!backing_off_[i].empty())
      next_time_ = std::min(next_time_, backing_off_[i].front().time + client_.retry_after[i]);
  }
}

void WaitingRows::add(const RoutedRow& row, bool may_wait) {
  RegionServer& server = *row.region->server;
  if (!may_wait || !server.gate().holding() || row.region->state >= RegionState::kClosing)
    return refuse(Row(row), 0, may_wait);
  server.gate().count_held_row(writes_in(row));
  count(held_[server.index()].emplace_back(row), 1);
  next_poll_ = std::min(next_poll_, row.time + kBatchPeriod);
  next_time_ = std::min(next_time_, next_poll_);
}

void WaitingRows::refuse(Row row, std::size_t attempt, bool may_wait) {
  Region& region = *row.region;
  if (!row.continues_write && !region.accepting) {
    region.server->intake().refuse_row(region, static_cast<int>(attempt));
  } else if (attempt == 0 && !backing_off_.empty()) {
    region.hosted->tally.delayed_writes += writes_in(row);
  }
  if (attempt == backing_off_.size() || !may_wait) {
    region.hosted->tally.failed_writes += writes_in(row);
    return;
  }
  next_time_ = std::min(next_time_, row.time + client_.retry_after[attempt]);
  count(backing_off_[attempt].emplace_back(std::move(row)), 1);
}

bool WaitingRows::offer(Row& row, Time now) const {
  const Time since = std::exchange(row.time, now);
  const bool taken = writer_.offer(row);
  assert(lane_of_server(row.region->server->index()) == lane_);
  row.time = since;
  return taken;
}

void WaitingRows::retry() {
  const Time now = next_time_;
  if (next_poll_ == now) poll_held(now);
  for (std::size_t attempt = backing_off_.size(); attempt > 0; --attempt) {
    Queue& queue = backing_off_[attempt - 1];
    for (; !queue.empty() && queue.front().time + client_.retry_after[attempt - 1] <= now;
         queue.pop_front()) {
      prefetch_later(queue);
      count(queue.front(), -1);
      if (!offer(queue.front(), now)) refuse(std::move(queue.front()), attempt);
    }
  }
  plan();
}

// A held row goes on once its server has room. If that takes too long, the server's call queue
// overflows and the row backs off like any that was refused.
void WaitingRows::poll_held(Time now) {
  for (auto& [server, queue] : held_) {
    for (; !queue.empty(); queue.pop_front()) {
      prefetch_later(queue);
      Row& row = queue.front();
      const bool taken = offer(row, now);
      if (!taken && row.region->server->gate().holding() && now - row.time < client_.longest_hold)
        break;
      count(row, -1);
      row.time = now;
      if (!taken) refuse(std::move(row), 0);
    }
  }
  std::erase_if(held_, [](const auto& entry) { return entry.second.empty(); });
  next_poll_ = held_.empty() ? kNever : now + kBatchPeriod;
}

void WaitingRows::hand_on_strays(std::span<WaitingRows> lanes, Time time) {
  if (size_ == 0 || departures_ == 0) return;
  const auto hand_on = [&](Queue& queue, const Queue::iterator& end, auto stay, auto queue_in) {
    for (auto& [server, strays] : take_strays(queue, queue.begin(), end, stay)) {
      WaitingRows& other = lanes[lane_of_server(server)];
      for (const Row& row : strays) {
        count(row, -1);
        other.count(row, 1);
      }
      merge_strays(queue_in(other, server), strays, &Row::time);
      other.plan();
    }
  };
  for (std::size_t i = 0; i < backing_off_.size(); ++i) {
    Queue& queue = backing_off_[i];
    hand_on(queue, std::ranges::upper_bound(queue, time - client_.retry_after[i], {}, &Row::time),
            in_lane(lane_),
            [i](WaitingRows& other, int /*server*/) -> Queue& { return other.backing_off_[i]; });
  }
  if (std::exchange(departures_seen_, departures_) != departures_) {
    for (auto& [holder, queue] : held_) {
      const auto is_holder = [index = holder](int server) { return server == index; };
      hand_on(queue, queue.end(), is_holder, [this](WaitingRows& other, int server) -> Queue& {
        other.next_poll_ = std::min(other.next_poll_, next_poll_);
        return other.held_[server];
      });
    }
  }
  plan();
}

}  // namespace splitsim
