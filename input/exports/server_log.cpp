#include "input/exports/server_log.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_set>

namespace splitsim {

std::map<std::string, LoggedFlushes> logged_flushes(const std::vector<ServerLog>& logs) {
  Time first = kNever;
  Time last = 0;
  std::map<std::string, LoggedFlushes> tables;
  for (const ServerLog& log : logs) {
    for (const LoggedWork& work : log.work) {
      if (!work.is_flush) continue;
      first = std::min(first, log.first);
      last = std::max(last, log.last);
      LoggedFlushes& flushes = tables[log.tables.at(work.region)];
      flushes.all.push_back(&work);
      flushes.cells += work.cells;
      flushes.file_bytes += work.bytes;
      flushes.data_bytes += work.data_bytes;
      flushes.regions.insert(work.region);
    }
  }
  for (auto& [name, flushes] : tables)
    std::tie(flushes.first, flushes.last) = std::pair(first, last);
  return tables;
}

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
