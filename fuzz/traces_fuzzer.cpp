// A trace of any format, packed or not, as a workload plays it. The first byte holds its options.
#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include "harness.h"
#include "input/traces/frames.h"
#include "workloads/replay/played_trace.h"

namespace splitsim {
namespace {

// A few bytes can describe any number of rows.
constexpr int kMostBlocks = 2;

enum Option : std::uint8_t {
  kEscaped = 1,
  kValueSize = 2,
  kAnyTable = 4,
  kCopies = 8,
  kIgnoresTimes = 16,
  kFrame = 32,  // the input is a binary trace's frame, which chance would never give a checksum
};

auto fields_of(const TraceRow& row) {
  return std::make_tuple(row.time, row.key(), row.key_hash, row.value_size, row.column,
                         row.qualifier_size, row.table, row.family, CellKind{row.kind},
                         bool{row.continues_write});
}

void require_round_trip(const TraceBlock& block, const TraceFacts& facts) {
  FrameEncoder encoder;
  const std::string_view frame = encoder.encode(block, facts);
  TraceBlock again{{frame.begin(), frame.end()}};
  TraceFacts facts_again;
  require(decode_frame(again, facts_again), "a frame decodes");
  require(std::ranges::equal(block.rows, again.rows, {}, fields_of, fields_of) &&
              facts.tables == facts_again.tables && facts.families == facts_again.families,
          "a frame gives back its rows");
}

}  // namespace

void fuzz(std::string_view input) {
  if (input.empty()) return;
  const auto options = static_cast<unsigned char>(input[0] - '@');
  input.remove_prefix(1);
  if ((options & kFrame) != 0) {
    TraceBlock block{{input.begin(), input.end()}};
    if (TraceFacts facts; decode_frame(block, facts)) require_round_trip(block, facts);
    return;
  }
  TraceSpec spec{.file = offer_file("trace", input),
                 .escaped = (options & kEscaped) != 0,
                 .ignores_times = (options & kIgnoresTimes) != 0};
  if ((options & kValueSize) != 0) spec.value_size = 10;
  if ((options & kCopies) != 0) spec.playback = {.speed = 3, .scale = 1.5, .passes = 2, .salt = 20};
  spec.playback.has_table = (options & kAnyTable) == 0;

  const auto reader = open_trace(spec);
  if (TraceBlock block; reader->read_block(block)) require_round_trip(block, reader->facts());
  if (reader->facts().clock == TraceFacts::Clock::kOrder) spec.playback.rate = 100;

  PlayedTrace played({.start = 0, .stop = kDay, .trace = spec}, kDay,
                     {{"events", {"d", "meta"}}, {"metrics", {"t"}}});
  Time latest = 0;
  for (int blocks = 0; blocks < kMostBlocks; ++blocks) {
    const std::unique_ptr<RowBlock> block = played.next(nullptr);
    if (!block) break;
    for (const TraceRow& row : block->live()) {
      require(row.time >= std::exchange(latest, row.time), "rows come in order");
      require(row.table + row.family < 2 && row.key_size > 0, "a row has a place in the scenario");
    }
  }
  played.warnings();
}

}  // namespace splitsim
