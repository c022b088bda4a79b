#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/row_source.h"
#include "workloads/replay/sorted_trace.h"

namespace splitsim {

struct Region;

// A row with the region that a client's cache names for it. It has all that most rows need, so
// that a lane reads nothing but its own rows, one after another.
struct RoutedRow : TraceRow {
  Region* region;
  std::uint64_t key_word;  // after the bytes that all keys of the region share
  std::uint64_t number;    // among all that the trace plays
};

// A block whose rows are dealt to the lanes of their regions' servers.
struct RoutedBlock {
  struct alignas(64) Lane {
    std::vector<RoutedRow> rows;
    std::size_t sent = 0;
    std::size_t fetched = 0;  // the rows whose memory has been asked for

    std::span<RoutedRow> unsent() { return std::span(rows).subspan(sent); }
  };

  std::array<Lane, kLanes> lanes;
  std::unique_ptr<RowBlock> source;
  std::uint64_t first_number = 0;
  Departures departures{};  // those that the lanes allow for
};

}  // namespace splitsim
