// What a scenario asks of its operator: managed splitters and actions.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/key.h"
#include "sim/base/time.h"
#include "sim/settings/descriptor.h"

namespace splitsim {

struct SplitterSpec {
  static constexpr int kUnlimited = std::numeric_limits<int>::max();

  std::vector<int> tables;
  double threshold = 0;
  int budget = 0;
  Time every = 0;
  int budget_per_server = kUnlimited;
  int longest_queue = kUnlimited;
  DailyHours hours;  // empty for all
  bool pauses_balancer = false;
  std::optional<double> hot_share;
  Time until = kNever;
};

enum class ActionKind : std::uint8_t {
  kSplit,
  kHangSplit,
  kMerge,
  kFlush,
  kMajorCompact,
  kRollingSplit,
  kApplySplits,
  kAlter,
  kSplitSwitch,
  kMergeSwitch,
  kBalancerSwitch,
  kNormalizerSwitch,
  kAddServer,
  kStopServer,
  kKillServer,
  kRestartServer,
};

enum class StopWay : std::uint8_t { kPlain, kGraceful, kKill };

// Each kind of action reads only some of the fields.
struct ActionSpec {
  ActionKind kind;
  std::string_view name;
  Time at;
  Origin origin;

  int table = -1;
  std::optional<Key> region;  // a key that it holds
  std::optional<Key> key;
  std::optional<int> server;
  int count = 0;  // regions to merge, or servers to add
  bool on = false;

  Time hang = 0;
  bool hangs_before_close = false;
  std::string algorithm;
  int outstanding = 0;
  std::vector<Key> splits;  // ascending
  int budget = 0;
  Time every = 0;
  TableDescriptor changes;  // of an alter

  StopWay way = StopWay::kPlain;
  std::optional<Time> detection;
  Time down_time = 0;
};

}  // namespace splitsim
