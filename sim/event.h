// What the cluster tells its observers.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/key.h"
#include "sim/base/time.h"

namespace splitsim {

// A region's identity, which survives moves and outlives the region.
struct RegionInfo {
  int table;
  KeyRange range;
  Time created;
};
using RegionRef = std::shared_ptr<const RegionInfo>;

enum class EventKind : std::uint8_t {
  kSplit,         // `time` is when the daughters open, and `began` when the parent went offline
  kSplitRefused,  // `count` checks from `began` to `time` met the same blocker
  kReferencesCompacted,  // `bytes` were written; `count` references are left in the region
  kStall,                // `count` writes were refused or held from `began` to `time`
  kOversized,            // from `began` to `time` the table had an oversized region on the server
  kMerge,                // `related` are the regions that it replaced
  kMove,                 // to `server`
  kAction,               // of an operator, from `began` to `time`
  kActionRefused,
  kBulkLoad,  // `bytes` were loaded in `count` rounds, and `threshold` bytes were cut again
  kFlush,     // these two are reported only on request
  kCompaction,
  kSplitCheck,  // of a followed key's region, by the server and whatever the outcome
};

constexpr std::string_view name_of(EventKind kind) {
  constexpr std::array<std::string_view, 13> kNames = {
      "split",      "split_refused", "references_compacted", "stall",     "oversized", "merge",
      "move",       "action",        "action_refused",       "bulk_load", "flush",     "compaction",
      "split_check"};
  return kNames.at(static_cast<std::size_t>(kind));
}

// Such an event's `began` is when the regions that it replaced went offline.
constexpr bool reopens_region(EventKind kind) {
  return kind == EventKind::kSplit || kind == EventKind::kMerge || kind == EventKind::kMove;
}

// In the reason of a refused split, this parts why it was wanted from what blocked it.
constexpr std::string_view kBeforeBlocker = "; but ";

struct Event {
  EventKind kind;
  Time time;
  Time began;
  int server = -1;
  int table = -1;
  RegionRef region;
  std::vector<RegionRef> related;  // a split's daughters
  std::int64_t bytes = 0;
  std::int64_t threshold = 0;
  double count = 0;
  std::string_view cause;  // a fixed word for programs
  std::string reason;      // a sentence for people
  std::string setting;     // the one behind a managed or normalizer split, or a merge
};

using Journal = std::vector<Event>;

class Observer {
 public:
  virtual ~Observer() = default;

  // Events come in an order that is repeatable, but not that of time.
  virtual void observe(Event event) = 0;
};

// Something that happens again and again for one cause, and is reported once.
class Spell {
 public:
  // The event under way, if it has this cause and was last extended at or after `since`.
  Event* ongoing(std::string_view cause, Time since) const {
    return event_ && event_->cause == cause && event_->time >= since ? event_.get() : nullptr;
  }
  Event* current() const { return event_.get(); }

  Event& begin(Journal& journal, Event event) {
    end(journal);
    event_ = std::make_unique<Event>(std::move(event));
    return *event_;
  }

  void end(Journal& journal) {
    if (event_) journal.push_back(std::move(*event_));
    event_.reset();
  }

 private:
  std::unique_ptr<Event> event_;
};

}  // namespace splitsim
