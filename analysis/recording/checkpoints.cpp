#include "analysis/recording/checkpoints.h"

#include <array>

#include "sim/cluster.h"
#include "sim/server/next_check.h"

namespace splitsim {

Tallies read_tallies(const Cluster& cluster, int user_tables) {
  Tallies tallies{std::vector<Tally>(cluster.servers().size()), std::vector<Tally>(user_tables)};
  for (const RegionServer* server : cluster.servers()) {
    for (const auto& [table, hosted] : server->hosted_tables()) {
      if (table >= user_tables) continue;
      tallies.by_server[server->index()].merge(hosted.tally);
      tallies.by_table[table].merge(hosted.tally);
    }
  }
  return tallies;
}

Checkpoint checkpoint_of(const Cluster& cluster, const Tallies& tallies,
                         const std::set<int>& scopes) {
  Checkpoint checkpoint{cluster.now(), {}};
  for (const int table : scopes) {
    if (table >= 0) checkpoint.scopes[table].tally = tallies.by_table[table];
  }
  Tally& total = checkpoint.scopes[-1].tally;
  for (RegionServer* server : cluster.servers()) {
    Tally of_server = tallies.by_server[server->index()];
    of_server.most_regions = server->most_user_regions();
    of_server.longest_queue = server->compactor().longest_queue();
    total.merge(of_server);
  }
  return checkpoint;
}

Checkpoint read_standings(Cluster& cluster, int user_tables) {
  std::set<int> scopes;
  for (int table = 0; table < user_tables; ++table) scopes.insert(table);
  Checkpoint checkpoint = checkpoint_of(cluster, read_tallies(cluster, user_tables), scopes);
  const auto in_both = [&](int table) {
    return std::array{&checkpoint.scopes[-1], &checkpoint.scopes[table]};
  };
  for (const RegionServer* server : cluster.servers()) {
    for (const auto& [table, hosted] : server->hosted_tables()) {
      if (table >= user_tables) continue;
      for (Standing* standing : in_both(table)) {
        standing->server_writes.resize(cluster.servers().size());
        standing->server_writes[server->index()] += hosted.tally.writes;
      }
    }
  }
  const std::vector<double> waiting = cluster.waiting_writes();
  for (const int table : scopes) {
    for (Standing* standing : in_both(table)) {
      standing->waiting_writes += waiting[table];
      for (const Region* region : cluster.regions_of(table)) {
        standing->oversized_regions += region->oversized ? 1 : 0;
        if (region->state >= RegionState::kClosing)
          standing->longest_offline =
              std::max(standing->longest_offline, cluster.now() - region->offline_since);
      }
    }
  }
  return checkpoint;
}

FinalRegion describe_region(const Region& region) {
  const bool splitter_decides = region.table->splitter_limit < region.threshold;
  FinalRegion last{region.info,
                   region.server->index(),
                   region.store_bytes(),
                   region.file_count(),
                   region.reference_count(),
                   region.oversized,
                   region.size_limit(),
                   splitter_decides ? region.store_bytes() : region.split_size()};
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

FollowedRegion describe_followed_region(const Region& region) {
  const int neighbours = std::max(1, region.hosted->online_regions);
  FollowedRegion followed{.state = describe_region(region),
                          .policy_threshold = region.policy->threshold(neighbours),
                          .policy_reason = region.policy->explain(neighbours),
                          .maximum = region.settings().max_file_size.bytes};
  if (region.state != RegionState::kOpen) return followed;
  for (Refusal& refusal : region.server->splitter().obstacles(region))
    followed.obstacles.push_back({refusal.cause, std::move(refusal.reason)});
  return followed;
}

}  // namespace splitsim
