#include "analysis/recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/aftermath.h"
#include "analysis/figures.h"
#include "analysis/run_warnings.h"
#include "sim/base/text.h"
#include "sim/cluster.h"
#include "sim/server/next_check.h"

namespace splitsim {
namespace {

// Gathers the facts of the cluster and of each table in one pass over each kind of record.
class Scopes {
 public:
  explicit Scopes(int tables) : tables_(tables) {}

  Facts& cluster() { return cluster_; }
  Facts& table(int index) { return tables_[index]; }

  template <class Add>
  void add_to_both(int table_index, Add add) {
    add(cluster_);
    if (table_index >= 0) add(table(table_index));
  }

 private:
  Facts cluster_;
  std::vector<Facts> tables_;
};

void add_tallies(Scopes& scopes, const Cluster& cluster, int user_tables) {
  for (RegionServer* server : cluster.servers()) {
    Tally of_server;
    for (const auto& [table, hosted] : server->hosted_tables()) {
      if (table >= user_tables) continue;
      Facts& facts = scopes.table(table);
      facts.tally.merge(hosted.tally);
      facts.hottest_server_writes = std::max(facts.hottest_server_writes, hosted.tally.writes);
      of_server.merge(hosted.tally);
    }
    of_server.most_regions = server->most_user_regions();
    of_server.longest_queue = server->compactor().longest_queue();
    scopes.cluster().tally.merge(of_server);
    scopes.cluster().hottest_server_writes =
        std::max(scopes.cluster().hottest_server_writes, of_server.writes);
  }
  const std::vector<double> waiting = cluster.waiting_writes();
  for (int table = 0; table < user_tables; ++table)
    scopes.add_to_both(table, [&](Facts& facts) { facts.waiting_writes += waiting[table]; });
}

void add_heat(Scopes& scopes, const std::vector<Heat>& heat, const std::vector<Hotspot>& hotspots) {
  std::map<const Facts*, Time> counted_until;
  for (const Heat& each : heat) {
    scopes.add_to_both(each.table(), [&](Facts& facts) {
      if (std::exchange(counted_until[&facts], each.to) < each.to)
        facts.hot_time += each.to - each.from;
    });
  }
  for (const Hotspot& hotspot : hotspots) {
    scopes.add_to_both(hotspot.table, [&](Facts& facts) {
      facts.longest_hotspot = std::max(facts.longest_hotspot, hotspot.longest_episode);
      facts.most_splits_survived = std::max(facts.most_splits_survived, hotspot.splits_survived);
    });
  }
}

FinalRegion describe(const Region& region) {
  FinalRegion last{region.info,         region.server->index(),   region.store_bytes(),
                   region.file_count(), region.reference_count(), region.oversized,
                   region.size_limit()};
  for (const Store& store : region.stores) {
    for (const StoreFile& file : store.files)
      last.oldest_file_age = std::max(last.oldest_file_age, region.server->now() - file.modified);
  }
  if (region.oversized) {
    NextCheck check = next_check(region);
    last.next_check = std::move(check.words);
    last.checked_soon = check.soon;
  }
  if (region.state != RegionState::kOpen) {
    last.in_transition_since = region.in_transition_since;
    last.transition =
        region.crashed ? "is offline, as its server crashed and no other has opened it"
        : region.state >= RegionState::kClosing
            ? "is offline, as the split, merge or move that closed it has not finished"
            : "still serves, as its split, merge or move has not closed it";
  }
  return last;
}

std::vector<FinalRegion> add_regions(Scopes& scopes, Cluster& cluster, int user_tables) {
  std::vector<FinalRegion> regions;
  for (int table = 0; table < user_tables; ++table) {
    for (const Region* region : cluster.regions_of(table)) {
      regions.push_back(describe(*region));
      scopes.add_to_both(table, [&](Facts& facts) {
        facts.oversized_regions += region->oversized ? 1 : 0;
        if (region->state >= RegionState::kClosing)
          facts.longest_offline =
              std::max(facts.longest_offline, cluster.now() - region->offline_since);
      });
    }
  }
  return regions;
}

void add_splits(Scopes& scopes, std::vector<SplitRecord> splits, const RunResult& run) {
  for (SplitRecord& split : splits) {
    const Event& event = *split.event;
    split.follows_load = std::ranges::any_of(run.loads, [&event](const LoadReport& load) {
      return load.table == event.table && load.bytes > 0 && load.start <= event.time &&
             event.time <= load.settled;
    });
    scopes.add_to_both(event.table, [&](Facts& facts) { facts.splits.push_back(split); });
  }
  for (const LoadReport& load : run.loads)
    scopes.add_to_both(load.table, [&](Facts& facts) { facts.loads.push_back(&load); });
  for (const Thrashing& thrashing : run.thrashing) {
    scopes.add_to_both(thrashing.table, [&](Facts& facts) {
      facts.splits_of_merged_regions += thrashing.splits_of_merged_regions;
    });
  }
}

}  // namespace

void Recorder::observe(Event event) {
  if (event.table < user_tables_) events_.push_back(std::move(event));
}

RunResult Recorder::conclude(Cluster& cluster) {
  RunResult result{.seed = cluster.spec().seed,
                   .duration = cluster.now(),
                   .servers = cluster.spec().servers,
                   .stopped_early = sampler_.stopped_the_run(),
                   .longest_held_up_chores = cluster.master().most_skipped_runs(),
                   .events = std::move(events_),
                   .timeline = std::move(sampler_.timeline()),
                   .work = std::move(sampler_.work())};
  std::ranges::stable_sort(result.events, {}, &Event::time);
  const Lineage lineage(result.events);
  result.hotspots = find_hotspots(sampler_.heat(), lineage);

  Scopes scopes(user_tables_);
  add_tallies(scopes, cluster, user_tables_);
  add_heat(scopes, sampler_.heat(), result.hotspots);
  for (const Event& event : result.events)
    scopes.add_to_both(event.table, [&](Facts& facts) { facts.events.push_back(&event); });
  result.regions = add_regions(scopes, cluster, user_tables_);
  std::vector<SplitRecord> splits = trace_splits(result.events);
  result.loads = follow_loads(result, splits);
  result.thrashing = find_thrashing(result.events, lineage);
  add_splits(scopes, std::move(splits), result);

  const auto conclude_scope = [&](Facts& facts) {
    result.storms = find_storms(facts.splits, storm_rules_, lineage, result.duration);
    facts.storms = result.storms.size();
    facts.peaks = find_peaks(facts.splits, storm_rules_.window);
    facts.duration = result.duration;
    return summarize(facts);
  };
  for (int table = 0; table < user_tables_; ++table) {
    result.tables.push_back(
        {cluster.table(table).definition->name, conclude_scope(scopes.table(table))});
  }
  result.summary = conclude_scope(scopes.cluster());  // last, so that its storms are the ones kept
  result.tally = scopes.cluster().tally;
  result.warnings = run_warnings(result);
  return result;
}

}  // namespace splitsim
