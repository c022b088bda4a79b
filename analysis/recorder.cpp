#include "analysis/recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/figures.h"
#include "sim/base/text.h"
#include "sim/cluster.h"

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
    });
  }
}

std::string overload_warning(const RunResult& result) {
  const Tally& tally = result.tally;
  const double failed_share = tally.failed_writes / (tally.writes + tally.failed_writes);
  const std::string overload =
      fmt::format("the cluster cannot take this rate: {} of the writes failed after all retries",
                  print_percent(failed_share));
  if (!result.stopped_early) return overload;
  return fmt::format("{}, so the run was stopped at {}, and all figures are of that time", overload,
                     print_duration(result.duration));
}

}  // namespace

void Recorder::observe(Event event) {
  if (event.table < user_tables_) events_.push_back(std::move(event));
}

RunResult Recorder::conclude(Cluster& cluster) {
  RunResult result{.seed = cluster.spec().seed,
                   .duration = cluster.now(),
                   .servers = static_cast<int>(cluster.servers().size()),
                   .stopped_early = sampler_.stopped_the_run(),
                   .events = std::move(events_),
                   .timeline = std::move(sampler_.timeline())};
  std::ranges::stable_sort(result.events, {}, &Event::time);
  const Lineage lineage(result.events);
  result.hotspots = find_hotspots(sampler_.heat(), result.servers, lineage);

  Scopes scopes(user_tables_);
  add_tallies(scopes, cluster, user_tables_);
  add_heat(scopes, sampler_.heat(), result.hotspots);
  for (const Event& event : result.events)
    scopes.add_to_both(event.table, [&](Facts& facts) { facts.events.push_back(&event); });
  for (const SplitRecord& split : trace_splits(result.events))
    scopes.add_to_both(split.event->table, [&](Facts& facts) { facts.splits.push_back(split); });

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
    for (const Region* region : cluster.regions_of(table)) {
      result.regions.push_back({region->info, region->server->index(), region->store_bytes(),
                                region->file_count(), region->reference_count(), region->threshold,
                                region->oversized});
    }
  }
  result.summary = conclude_scope(scopes.cluster());  // last, so that its storms are the ones kept
  result.tally = scopes.cluster().tally;
  if (result.stopped_early || result.tally.failed_writes > 0.01 * result.tally.writes + 0.5)
    result.warnings.push_back(overload_warning(result));
  return result;
}

}  // namespace splitsim
