// A source that hands over its rows one by one, where a Stream only describes them.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "sim/base/time.h"

namespace splitsim {

// Rows reach the servers in lanes, each of which has its own servers and may have its own thread.
// Their number is fixed, so that no result depends on the threads.
constexpr std::size_t kLanes = 16;

constexpr std::size_t lane_of_server(int index) { return static_cast<std::size_t>(index) % kLanes; }

using Departures = std::array<std::size_t, kLanes>;

// The cluster has the rows sent in rounds. During one, no key changes its server.
class RowSource {
 public:
  // The rows that a source has ready.
  struct Round {
    Time until;  // it may have more that are due at this very time
    std::size_t rows;
  };

  virtual ~RowSource() = default;

  // When it next sends or retries rows, or kNever.
  virtual Time next_time() = 0;

  // Makes ready some or all of the rows that are due by `time`.
  virtual Round begin_round(Time time) = 0;
  // These two may be called for different lanes at once. The first gives the time of the lane's
  // next retry or ready row. The second offers each that is due by `time` to its region's Intake.
  virtual Time next_ready(std::size_t lane) = 0;
  virtual void send_until(std::size_t lane, Time time) = 0;
  // Every lane has been sent until `time`.
  virtual void end_round(Time time) = 0;

  // Adds, by table, the writes that were sent and are neither accepted nor failed.
  virtual void add_waiting_writes(std::vector<double>& waiting) const = 0;
};

}  // namespace splitsim
