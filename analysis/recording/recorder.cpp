#include "analysis/recording/recorder.h"

#include <algorithm>
#include <set>

#include "analysis/aftermath.h"
#include "analysis/recording/checkpoints.h"
#include "analysis/recording/data_profile.h"
#include "analysis/recording/key_maps.h"
#include "analysis/recording/run_warnings.h"
#include "analysis/review.h"
#include "sim/cluster.h"

namespace splitsim {

void Recorder::start(Cluster& cluster) {
  std::set<Time> edges;
  for (const Period& period : options_.periods) edges.insert({period.from, period.to});
  for (const Time edge : edges) {
    if (edge == 0 || edge >= options_.sampling.duration) continue;
    cluster.at(edge, [this, &cluster] {
      cluster.catch_up();
      for (RegionServer* server : cluster.servers()) server->compactor().end_waits();
      sampler_.checkpoints().push_back(read_standings(cluster, user_tables_));
      for (RegionServer* server : cluster.servers()) server->restart_peaks();
    });
  }
  if (options_.keeps_key_maps || options_.keeps_data_profiles) cluster.row_sample() = &rows_;
  sampler_.start(cluster);
}

void Recorder::observe(Event event) {
  if (event.table < user_tables_) events_.push_back(std::move(event));
}

RunResult Recorder::conclude(Cluster& cluster) {
  RunResult result{.seed = cluster.spec().seed,
                   .duration = cluster.now(),
                   .servers = cluster.spec().servers,
                   .storm_rules = options_.storm_rules,
                   .stopped_early = sampler_.stopped_the_run(),
                   .longest_held_up_chores = cluster.master().most_skipped_runs(),
                   .events = std::move(events_),
                   .timeline = std::move(sampler_.timeline()),
                   .checkpoints = std::move(sampler_.checkpoints())};
  std::ranges::stable_sort(result.events, {}, &Event::time);
  result.checkpoints.push_back(read_standings(cluster, user_tables_));
  for (int table = 0; table < user_tables_; ++table) {
    result.tables.push_back({cluster.table(table).definition->name, {}});
    for (const Region* region : cluster.regions_of(table))
      result.regions.push_back(describe_region(*region));
    if (!options_.keeps_data_profiles) continue;
    result.data_profiles.push_back(profile_of(cluster.regions_of(table)));
    result.write_profiles.push_back(profile_of_writes(cluster.table(table), rows_, cluster.now()));
  }
  if (const auto& followed = cluster.spec().followed_key)
    result.followed =
        describe_followed_region(cluster.region_holding(followed->table, followed->key));
  if (options_.keeps_key_maps) result.key_maps = map_keys(cluster, result.checkpoints.back());

  const Review review(result);
  result.hotspots = find_hotspots(sampler_.heat(), review.lineage());
  result.loads = follow_loads(result, review.splits());
  result.thrashing = find_thrashing(result.events, review.lineage());
  for (int table = 0; table < user_tables_; ++table)
    result.tables[table].summary = summarize(review.facts(table));
  const Facts facts = review.facts(-1);
  result.summary = summarize(facts);
  result.storms = review.storms(facts);
  result.tally = facts.tally;
  result.warnings = run_warnings(result);
  return result;
}

}  // namespace splitsim
