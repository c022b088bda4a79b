#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "workloads/replay/row_writer.h"

namespace splitsim {

// The rows of one lane that a server holds, or whose clients back off before they try again.
class alignas(64) WaitingRows {
 public:
  WaitingRows(const Cluster& cluster, const RowWriter& writer, std::size_t lane);

  std::int64_t size() const { return size_; }
  // By table; the cells of one write count once.
  const std::vector<double>& writes() const { return writes_; }
  Time next_time() const { return next_time_; }

  // For a row that its region did not take. It fails at once unless it `may_wait`.
  void add(const RoutedRow& row, bool may_wait);
  void retry_until(Time time) {
    while (next_time_ <= time) retry();
  }

  // Hands on the rows whose regions have gone: the held ones to the new server, and those whose
  // back-off ends by `time` to its one of the `lanes`.
  void hand_on_strays(std::span<WaitingRows> lanes, Time time);

 private:
  // Its time is when it was sent or, once refused, when its back-off began.
  struct Row : RoutedRow {
    explicit Row(const RoutedRow& row);

    std::vector<char> key_bytes;  // they stay in place when the row moves
  };
  using Queue = std::deque<Row>;

  bool offer(Row& row, Time now) const;
  void count(const Row& row, int rows);
  void refuse(Row row, std::size_t attempt, bool may_wait = true);
  void retry();
  void poll_held(Time now);
  void plan();

  const RowWriter& writer_;
  std::size_t lane_;
  const std::size_t& departures_;
  std::size_t departures_seen_ = 0;
  const ClientSettings& client_;
  // Rows wait in order of arrival, by their next attempt or by the server that holds them.
  std::vector<Queue> backing_off_;
  std::map<int, Queue> held_;
  Time next_poll_ = kNever;
  Time next_time_ = kNever;
  std::int64_t size_ = 0;
  std::vector<double> writes_;
};

}  // namespace splitsim
