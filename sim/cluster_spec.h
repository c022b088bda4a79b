#pragma once

#include <cstdint>
#include <optional>

#include "sim/base/key.h"
#include "sim/settings/server_settings.h"

namespace splitsim {

struct TableKey {
  int table;
  Key key;
};

// A cluster before its tables are created.
struct ClusterSpec {
  int servers;
  ServerSettings settings;
  Hardware hardware;
  WallClock clock;
  std::optional<Time> uptime;  // of every process at time 0; drawn for each if empty
  std::uint64_t seed = 1;
  bool reports_all_work = false;  // an event for each flush and compaction
  // The regions that hold it report all their work, and each check of their size.
  std::optional<TableKey> followed_key = std::nullopt;
};

}  // namespace splitsim
