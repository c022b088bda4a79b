#include "input/traces/merged.h"

#include <algorithm>
#include <optional>
#include <queue>
#include <utility>

#include "input/traces/names.h"

namespace splitsim {
namespace {

class MergedTrace final : public TraceReader {
 public:
  explicit MergedTrace(const std::vector<TraceSpec>& specs) : names_(facts_) {
    for (const TraceSpec& spec : specs) sources_.push_back({spec.file.at(0), open_trace(spec)});
    for (std::size_t index = 0; index < sources_.size(); ++index) enqueue(index);
  }

  bool read_block(TraceBlock& block) override {
    block.clear();
    while (!block.is_full() && !due_.empty()) {
      const std::size_t index = due_.top().second;
      due_.pop();
      Source& source = sources_[index];
      TraceRow row = source.block.rows[source.next++];
      row.table =
          names_.table(source.reader->facts().tables[row.table], [&] { return source.origin; });
      row.family = names_.family(source.reader->facts().families[row.family]);
      if (facts_.clock == TraceFacts::Clock::kOrder) {
        if (!source.start) source.start = end_;
        row.time += *source.start;
        end_ = std::min(kNever / 2, row.time + kSecond);
      }
      block.add(row);
      enqueue(index);
    }
    return !block.rows.empty();
  }

 private:
  struct Source {
    Origin origin;
    std::unique_ptr<TraceReader> reader;
    TraceBlock block;
    std::size_t next = 0;
    std::size_t warnings = 0;
    std::optional<Time> start;
  };
  using Due = std::pair<Time, std::size_t>;

  void enqueue(std::size_t index) {
    constexpr std::size_t kMostWarnings = 100;
    Source& source = sources_[index];
    const TraceFacts& own = source.reader->facts();
    for (; source.next == source.block.rows.size(); source.next = 0) {
      if (!source.reader->read_block(source.block)) return;
    }
    while (source.warnings < own.warnings.size() && facts_.warnings.size() < kMostWarnings)
      facts_.warnings.push_back(own.warnings[source.warnings++]);
    if (std::exchange(knows_clock_, true) && own.clock != facts_.clock) {
      throw InputError(source.origin,
                       "its times are of another kind than the first trace's: seconds, dates with "
                       "a zone, dates without, or none");
    }
    facts_.clock = own.clock;
    facts_.rate = std::max(facts_.rate, own.rate);
    const bool timed = own.clock != TraceFacts::Clock::kOrder;
    due_.emplace(timed ? source.block.rows[source.next].time : 0, index);
  }

  TraceNames names_;
  std::vector<Source> sources_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  bool knows_clock_ = false;
  Time end_ = 0;
};

}  // namespace

std::unique_ptr<TraceReader> merge_traces(const std::vector<TraceSpec>& specs) {
  if (specs.size() == 1) return open_trace(specs[0]);
  return std::make_unique<MergedTrace>(specs);
}

}  // namespace splitsim
