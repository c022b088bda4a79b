#include "input/traces/trace_reader.h"

#include <fmt/format.h>

#include <utility>

#include "input/traces/formats.h"
#include "input/traces/trace_cache.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// Puts a trace's writes a second apart, whatever their times.
class InOrder final : public TraceReader {
 public:
  explicit InOrder(std::unique_ptr<TraceReader> timed) : timed_(std::move(timed)) {}

  bool is_text() const override { return timed_->is_text(); }

  bool read_block(TraceBlock& block) override {
    const bool more = timed_->read_block(block);
    facts_ = timed_->facts();
    if (std::exchange(facts_.clock, TraceFacts::Clock::kOrder) == TraceFacts::Clock::kOrder)
      return more;
    for (TraceRow& row : block.rows) row.time = time_ += row.continues_write ? 0 : kSecond;
    return more;
  }

 private:
  std::unique_ptr<TraceReader> timed_;
  Time time_ = -kSecond;
};

std::unique_ptr<TraceReader> recognise(const TraceSpec& spec) {
  constexpr std::size_t kHeadBytes = 64 * kKilobyte;
  TraceInput input{spec, open_bytes(spec.file)};
  input.head = peek(input.bytes, kHeadBytes);
  if (input.head.starts_with(kByteOrderMark)) input.head.erase(0, kByteOrderMark.size());
#define SPLITSIM_TRY(open) \
  if (auto reader = open(input)) return reader;
  SPLITSIM_TRACE_FORMATS(SPLITSIM_TRY)
#undef SPLITSIM_TRY
  return open_csv_trace(input);
}

}  // namespace

std::string TraceSpec::identity() const {
  std::string text =
      fmt::format("{}\n{}\n{}\n{}\n{} {} {} {} {} {} {}\n{}", file.path, time_column, key_column,
                  size_column, value_size.value_or(-1), escaped, static_cast<int>(date_order),
                  utc_offset, start_time.value_or(-1), ignores_times, tsv_separator, tsv_columns);
  for (const auto& [name, definition] : ycsb) text += "\n" + name + "=" + definition.value;
  return text;
}

std::unique_ptr<TraceReader> open_trace(const TraceSpec& spec) {
  if (spec.cache) return spec.cache->open();
  auto reader = recognise(spec);
  if (spec.ignores_times) return std::make_unique<InOrder>(std::move(reader));
  return reader;
}

}  // namespace splitsim
