#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/server/region.h"

namespace splitsim {

enum class SplitTrigger : std::uint8_t { kFlush, kDelayedFlush, kCompaction };

// Why something was not done.
struct Refusal {
  std::string_view cause;  // a fixed word for programs
  std::string reason;
};

// The server's side of an automatic split: HBase's checkSplit and requestSplit. A region that its
// policy wants split and that stays whole is reported, with what blocked it.
class Splitter {
 public:
  explicit Splitter(RegionServer& server) : server_(server) {}

  // Asks for a split if the region offers a key, and only otherwise for the compaction it needs.
  void check_after_flush(Region& region, bool needs_compaction);
  // True if the server asked the Master for a split, whatever the answer.
  bool request(Region& region, SplitTrigger trigger);

  // The key that the region offers, after its policy and its table have shortened it.
  static std::optional<Key> split_key(const Region& region);
  // Everything but its size that keeps the server's own check from splitting the region now.
  std::vector<Refusal> obstacles(const Region& region) const;
  Refusal blocked_by_references(const Region& region) const;

 private:
  struct Outcome {
    bool has_key = false;
    bool asked_master = false;
  };

  Outcome check(Region& region, SplitTrigger trigger);
  bool policy_wants_split(Region& region);
  bool at_region_limit() const;
  Refusal blocked_by_region_limit() const;
  std::string explain_size(const Region& region) const;
  void report_check(const Region& region, SplitTrigger trigger);
  // `describe` gives the Refusal, and is called only when `cause` is new.
  template <class Describe>
  void report_refusal(Region& region, std::string_view cause, Describe describe);

  RegionServer& server_;
};

}  // namespace splitsim
