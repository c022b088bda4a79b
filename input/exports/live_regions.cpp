#include "input/exports/live_regions.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

namespace splitsim {
namespace {

struct Candidate {
  const RegionName* name = nullptr;
  Key end;
  bool end_is_stated = false;  // or else it is the least that a status allows
  bool is_dead = false;
  Sighting last{};

  KeyRange range() const { return {name->start, end}; }
  std::string text() const {
    return fmt::format("{} ({})", print_range(range()), last.origin().text());
  }
};

using Candidates = std::map<std::string, std::unordered_map<RegionId, Candidate>>;

void add_candidates(const Snapshot& snapshot, Candidates& candidates) {
  std::vector<const SeenRegion*> regions;
  for (const SeenRegion& region : snapshot.regions) {
    if (!is_system_table(region.name.table)) regions.push_back(&region);
  }
  // From the top down, so that each region's neighbour above is known.
  std::ranges::stable_sort(regions, std::greater(), [](const SeenRegion* region) {
    return std::tie(region->name.table, region->name.start);
  });
  const SeenRegion* last = nullptr;
  const SeenRegion* above = nullptr;
  for (const SeenRegion* region : regions) {
    if (last != nullptr && last->name.start != region->name.start) above = last;
    if (last != nullptr && last->name.table != region->name.table) above = nullptr;
    last = region;
    Candidate& candidate = candidates[region->name.table][region->name.id];
    candidate.name = &region->name;
    candidate.last = {&snapshot, region};
    candidate.is_dead |= region->is_dead;
    if (region->end) {
      candidate.end = *region->end;
      candidate.end_is_stated = true;
    } else if (!candidate.end_is_stated && above != nullptr &&
               candidate.range().ends_after(above->name.start)) {
      candidate.end = above->name.start;
    }
  }
}

bool seen_together(const Candidate& older, const Candidate& newer, const Sightings& sightings) {
  return std::ranges::count(sightings.of(newer.name->id), older.last.snapshot,
                            &Sighting::snapshot) > 0;
}

std::map<std::string_view, const Candidate*> without_replaced(
    const std::unordered_map<RegionId, Candidate>& candidates, const Sightings& sightings,
    Findings& findings) {
  std::vector<const Candidate*> newest_first;
  for (const auto& [id, candidate] : candidates) {
    if (!candidate.is_dead) newest_first.push_back(&candidate);
  }
  std::ranges::sort(newest_first, std::greater(), [](const Candidate* candidate) {
    return std::tie(candidate->name->created, candidate->name->id);
  });
  std::map<std::string_view, const Candidate*> kept;
  for (const Candidate* region : newest_first) {
    const Key& start = region->name->start;
    const auto above = kept.upper_bound(start);
    const Candidate* below = above == kept.begin() ? nullptr : std::prev(above)->second;
    const bool covered = below != nullptr && (below->end.empty() || start < below->end);
    const bool together = covered && seen_together(*region, *below, sightings);
    if (!covered || (below->name->start != start &&
                     (together || below->name->created == region->name->created))) {
      kept.emplace_hint(above, start, region);
    } else if (together) {
      findings.add("overlap", [&] {
        return fmt::format("{} has both {} and {}; the newer is kept", region->name->table,
                           region->text(), below->text());
      });
    } else if (may_be_simultaneous(*region->last.snapshot, *below->last.snapshot) &&
               region->last.snapshot->kind != below->last.snapshot->kind &&
               std::ranges::count(sightings.of(below->name->id), region->last.snapshot->kind,
                                  [](const Sighting& each) { return each.snapshot->kind; }) == 0) {
      findings.add("contradiction", [&] {
        return fmt::format("{} has {} in one export and {} in another; the newer is kept",
                           region->name->table, region->text(), below->text());
      });
    }
  }
  return kept;
}

std::vector<ImportedRegion> chain(const std::string& table,
                                  const std::map<std::string_view, const Candidate*>& kept,
                                  Findings& findings) {
  std::vector<ImportedRegion> regions;
  const auto fill = [&](const KeyRange& gap) {
    regions.push_back({gap});
    findings.add("gap", [&] {
      return fmt::format("no export has a region of {} for {}; an empty one stands in", table,
                         print_range(gap));
    });
  };
  if (!kept.begin()->first.empty()) fill({"", Key(kept.begin()->first)});
  for (auto place = kept.begin(); place != kept.end(); ++place) {
    const Candidate& region = *place->second;
    const Candidate* above = std::next(place) == kept.end() ? nullptr : std::next(place)->second;
    const Key next = above == nullptr ? "" : above->name->start;
    const bool ends_early = !region.end.empty() && region.end > region.name->start &&
                            (above == nullptr || region.end < next);
    regions.push_back({{region.name->start, ends_early ? region.end : next},
                       region.name->id,
                       region.name->created});
    if (ends_early) {
      fill({region.end, next});
    } else if (above != nullptr && region.end_is_stated && region.end != next) {
      findings.add("overlap", [&] {
        return fmt::format("{} has both {} and {}; the first is cut where the second starts", table,
                           region.text(), above->text());
      });
    }
  }
  return regions;
}

// A listing has no keys, but a table's only region needs none.
void add_lone_regions(const Sightings& sightings,
                      std::map<std::string, std::vector<ImportedRegion>>& tables) {
  std::map<std::string, std::set<RegionId>> listed;
  for (const Snapshot* snapshot : sightings.snapshots()) {
    if (snapshot->kind == SnapshotKind::kStatus) return;  // which would name it, were it online
    for (const SeenRegion& region : snapshot->regions) {
      if (snapshot->kind == SnapshotKind::kListing && tables.empty() &&
          is_table_name(region.name.table) && !is_system_table(region.name.table))
        listed[region.name.table].insert(region.name.id);
    }
  }
  for (const auto& [table, regions] : listed) {
    if (regions.size() == 1) tables[table] = {{.id = *regions.begin()}};
  }
}

}  // namespace

std::map<std::string, std::vector<ImportedRegion>> live_regions(const Sightings& sightings,
                                                                Findings& findings) {
  Candidates candidates;
  for (const Snapshot* snapshot : sightings.snapshots()) {
    if (snapshot->has_keys()) add_candidates(*snapshot, candidates);
  }
  std::map<std::string, std::vector<ImportedRegion>> tables;
  for (const auto& [table, regions] : candidates) {
    const auto kept = without_replaced(regions, sightings, findings);
    if (!kept.empty()) tables[table] = chain(table, kept, findings);
  }
  add_lone_regions(sightings, tables);
  return tables;
}

}  // namespace splitsim
