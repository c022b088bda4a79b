#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/base/key.h"
#include "sim/row_source.h"
#include "workloads/replay/sorted_trace.h"

namespace splitsim {

struct Region;
struct RowTab;

// The upper half of a key's first word after the bytes that all keys of its region share.
inline std::uint32_t half_word(std::string_view key, std::size_t shared_prefix) {
  return static_cast<std::uint32_t>(key_word(key, shared_prefix) >> 32);
}

// A row with the region that a client's cache names for it. It has all that most rows need, so
// that a lane reads nothing but its own rows, one after another.
struct RoutedRow : TraceRow {
  RoutedRow(const TraceRow& row, Region* holder, RowTab* holders_tabs, std::size_t shared_prefix,
            std::size_t place)
      : TraceRow(row),
        region(holder),
        tabs(holders_tabs),
        word(half_word(row.key(), shared_prefix)),
        index(static_cast<std::uint32_t>(place)) {}

  Region* region;
  RowTab* tabs;
  std::uint32_t word;
  std::uint32_t index;  // in its block
};

// A block whose rows are dealt to the lanes of their regions' servers.
struct RoutedBlock {
  struct alignas(64) Lane {
    std::vector<RoutedRow> rows;
    std::size_t sent = 0;

    std::span<RoutedRow> unsent() { return std::span(rows).subspan(sent); }
  };

  std::array<Lane, kLanes> lanes;
  std::unique_ptr<RowBlock> source;
  std::uint64_t first_number = 0;  // of its first row, among all that the trace plays
  Departures departures{};         // those that the lanes allow for
};

}  // namespace splitsim
