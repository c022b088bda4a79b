#include "input/exports/write_shares.h"

#include <algorithm>
#include <span>
#include <utility>

namespace splitsim {
namespace {

constexpr double kNearlyAll = 0.98;
constexpr double kUnknown = -1;

// Regions that a split made after the last counters share their parent's.
void inherit_shares(const Round& last, const std::unordered_map<RegionId, double>& shares,
                    std::vector<ImportedRegion>& regions) {
  const auto by_start = [](const ImportedRegion& region) -> const Key& {
    return region.range.start;
  };
  for (std::size_t i = 0; i < last.readings.size(); ++i) {
    const RegionName* parent = last.readings[i].name;
    if (parent == nullptr || !shares.contains(parent->id)) continue;
    const RegionName* above = i + 1 < last.readings.size() ? last.readings[i + 1].name : nullptr;
    const auto first = std::ranges::lower_bound(regions, parent->start, {}, by_start);
    const auto end = std::find_if(first, regions.end(), [&](const ImportedRegion& region) {
      return region.share != kUnknown || region.created <= parent->created ||
             (above != nullptr && region.range.start >= above->start);
    });
    for (auto heir = first; heir != end; ++heir)
      heir->share = shares.at(parent->id) / static_cast<double>(end - first);
  }
}

// Regions without a figure get the mean of the others.
void normalize_shares(ImportedTable& table) {
  double total = 0;
  double known = 0;
  for (const ImportedRegion& region : table.regions) {
    total += std::max(0.0, region.share);
    known += region.share == kUnknown ? 0 : 1;
  }
  const auto count = static_cast<double>(table.regions.size());
  for (ImportedRegion& region : table.regions)
    region.share =
        total == 0 || region.share == kUnknown ? 1 / count : region.share / total * known / count;
  if (total == 0)
    table.writes.share_basis = {
        "all regions take equal shares of the writes; status 'detailed' would tell", true};
}

// The writes to pairs of daughters, which have one creation time, by which of the two took them.
struct Votes {
  double upper = 0;
  double lower = 0;
  double both = 0;
};

Votes votes_of(const CounterSeries& series, Time table_created) {
  Votes votes;
  for (const Round& round : series.rounds) {
    for (std::size_t i = 1; i < round.readings.size(); ++i) {
      const CounterReading& lower = round.readings[i - 1];
      const CounterReading& upper = round.readings[i];
      if (lower.name == nullptr || upper.name == nullptr ||
          lower.name->created != upper.name->created || upper.name->created <= table_created)
        continue;
      const double sum = *lower.seen->writes + *upper.seen->writes;
      (upper.seen->writes > kNearlyAll * sum   ? votes.upper
       : lower.seen->writes > kNearlyAll * sum ? votes.lower
                                               : votes.both) += sum;
    }
  }
  return votes;
}

// Appends leave a trail of regions, each younger than the one below.
bool is_trail(const std::vector<ImportedRegion>& regions) {
  std::size_t rising = 0;
  for (std::size_t i = 1; i < regions.size(); ++i)
    rising += regions[i - 1].id != 0 && regions[i].created > regions[i - 1].created ? 1 : 0;
  return rising >= 4 && 5 * rising >= 4 * (regions.size() - 2);
}

void infer_appends(const CounterSeries& series, ImportedTable& table) {
  constexpr double kFewestWrites = 50;
  auto& regions = table.regions;
  Time created = kNever;
  for (const ImportedRegion& region : regions) {
    if (region.id != 0) created = std::min(created, region.created);
  }
  const Votes votes = votes_of(series, created);
  TableWrites& writes = table.writes;
  if (votes.upper + votes.lower + votes.both >= kFewestWrites) {
    writes.appended =
        std::max(votes.upper, votes.lower) > votes.both + std::min(votes.upper, votes.lower);
    writes.appended_basis = {writes.appended ? "after a split, one daughter takes nearly all writes"
                                             : "after a split, both daughters take writes"};
  } else if (regions.size() > 1 && regions.back().share > kNearlyAll && regions[0].bytes > 0) {
    writes.appended = true;
    writes.appended_basis = {"the last region takes nearly all writes"};
  } else if (is_trail(regions)) {
    writes.appended = true;
    writes.appended_basis = {"nearly every region is younger than the one below it"};
  } else {
    writes.appended_basis = {
        "the writes spread through each region; a status 'detailed' from after "
        "a split would tell",
        true};
  }
  // The youngest daughters may have no counters yet.
  for (std::size_t i = 1; writes.appended && i < regions.size(); ++i) {
    if (regions[i].created != regions[i - 1].created || regions[i].created <= created) continue;
    const bool downwards = votes.lower > votes.upper;
    regions[downwards ? i - 1 : i].share += std::exchange(regions[downwards ? i : i - 1].share, 0);
  }
}

}  // namespace

void share_writes(const CounterSeries& series, std::unordered_map<RegionId, double> shares,
                  ImportedTable& table) {
  table.writes.share_basis = {"the rise of the counters of " + std::string(name_of(series.kind))};
  if (!series.rounds.empty() &&
      std::ranges::none_of(shares, [](const auto& share) { return share.second > 0; })) {
    for (const CounterReading& reading : series.rounds.back().readings)
      shares[reading.seen->name.id] = *reading.seen->writes;
    table.writes.share_basis = {
        "the shares of the writes are those of the counters, which began "
        "whenever each region opened; a second status 'detailed' would tell",
        true};
  }
  for (ImportedRegion& region : table.regions) {
    const auto found = shares.find(region.id);
    region.share = found == shares.end() ? kUnknown : found->second;
  }
  if (!series.rounds.empty()) inherit_shares(series.rounds.back(), shares, table.regions);
  normalize_shares(table);
  infer_appends(series, table);
}

}  // namespace splitsim
