#include "input/exports/server_log.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace splitsim {

std::vector<LoggedSplit> splits_in(const std::vector<ServerLog>& logs) {
  std::vector<LoggedSplit> splits;
  for (const ServerLog& log : logs)
    splits.insert(splits.end(), log.splits.begin(), log.splits.end());
  std::ranges::stable_sort(splits, {}, &LoggedSplit::end);
  std::unordered_set<RegionId> seen;
  std::erase_if(splits,
                [&seen](const LoggedSplit& split) { return !seen.insert(split.parent).second; });
  return splits;
}

std::optional<Time> utc_offset_of(const std::vector<ServerLog>& logs) {
  constexpr Time kStep = 15 * kMinute;
  std::unordered_map<RegionId, Time> ends;
  for (const LoggedSplit& split : splits_in(logs)) ends[split.daughters[0]] = split.end;
  Time least = kNever;
  for (const ServerLog& log : logs) {
    for (const auto& [region, created] : log.created) {
      if (const auto end = ends.find(region); end != ends.end())
        least = std::min(least, end->second - created);
    }
  }
  if (std::abs(least) > 15 * kHour) return std::nullopt;
  return kStep * std::llround(static_cast<double>(least) / kStep);
}

}  // namespace splitsim
