#include "analysis/recording/sampler.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "analysis/recording/checkpoints.h"
#include "sim/cluster.h"
#include "sim/server/recent_writes.h"
#include "sim/server/warm_up.h"

namespace splitsim {
namespace {

constexpr std::size_t kMostTimelineRows = 4000;

void halve(Timeline& timeline) {
  const auto keep_even_of_one = [](auto& series) {
    for (std::size_t row = 2; row < series.size(); row += 2)
      series[row / 2] = std::move(series[row]);
    series.resize((series.size() + 1) / 2);
  };
  const auto keep_even_rows = [&](auto&... series) { (keep_even_of_one(series), ...); };
  keep_even_rows(timeline.time, timeline.table_regions, timeline.table_store_bytes,
                 timeline.table_writes, timeline.table_failed_writes, timeline.hottest_server_share,
                 timeline.server_regions, timeline.server_store_bytes, timeline.server_writes,
                 timeline.server_memstore_bytes, timeline.server_compaction_queue);
}

template <class Figure>
std::vector<std::int64_t> row_of(const std::vector<Tally>& tallies, Figure figure) {
  std::vector<std::int64_t> row;
  row.reserve(tallies.size());
  for (const Tally& tally : tallies)
    row.push_back(std::llround(static_cast<double>(tally.*figure)));
  return row;
}

}  // namespace

void Sampler::start(Cluster& cluster) {
  cluster.at(0, [this, &cluster] { sample(cluster); });
}

void Sampler::sample(Cluster& cluster) {
  cluster.catch_up();
  const Tallies tallies = read_tallies(cluster, user_tables_);
  const auto& [by_server, by_table] = tallies;
  Tally total;
  for (const Tally& tally : by_table) total.merge(tally);

  const Time now = cluster.now();
  stopped_ = now < options_.duration && is_hopeless(total);
  const bool is_last = stopped_ || now >= options_.duration;
  if (timeline_.time.size() == kMostTimelineRows) {
    halve(timeline_);
    samples_per_row_ *= 2;
  }
  if (samples_++ % samples_per_row_ == 0 || is_last) extend_timeline(cluster, by_server, by_table);
  if (!options_.checkpointed_scopes.empty())
    checkpoints_.push_back(checkpoint_of(cluster, tallies, options_.checkpointed_scopes));
  look_for_heat(cluster, by_server);
  if (options_.on_progress) options_.on_progress(now);
  if (stopped_) cluster.stop();
  if (!is_last)
    cluster.at(std::min(now + options_.interval, options_.duration),
               [this, &cluster] { sample(cluster); });
}

void Sampler::extend_timeline(const Cluster& cluster, const std::vector<Tally>& by_server,
                              const std::vector<Tally>& by_table) {
  timeline_.time.push_back(cluster.now());
  timeline_.table_regions.push_back(row_of(by_table, &Tally::regions));
  timeline_.table_store_bytes.push_back(row_of(by_table, &Tally::store_bytes));
  timeline_.table_writes.push_back(row_of(by_table, &Tally::writes));
  timeline_.table_failed_writes.push_back(row_of(by_table, &Tally::failed_writes));
  double most = 0;
  double all = 0;
  writes_before_row_.resize(by_server.size());
  for (std::size_t i = 0; i < by_server.size(); ++i) {
    const double writes =
        by_server[i].writes - std::exchange(writes_before_row_[i], by_server[i].writes);
    most = std::max(most, writes);
    all += writes;
  }
  timeline_.hottest_server_share.push_back(all > 0 ? most / all : 0);
  if (!options_.keeps_server_series) return;
  timeline_.server_regions.push_back(row_of(by_server, &Tally::regions));
  timeline_.server_store_bytes.push_back(row_of(by_server, &Tally::store_bytes));
  timeline_.server_writes.push_back(row_of(by_server, &Tally::writes));
  timeline_.server_compaction_queue.push_back(row_of(by_server, &Tally::queued_compactions));
  auto& memstores = timeline_.server_memstore_bytes.emplace_back();
  for (RegionServer* server : cluster.servers())
    memstores.push_back(std::max(0LL, std::llround(server->gate().heap_bytes())));
}

// An interval is lengthened until it holds enough writes, and so through a stall. One in which none
// were sent is simply not hot.
void Sampler::look_for_heat(const Cluster& cluster, const std::vector<Tally>& by_server) {
  const auto servers =
      static_cast<int>(std::ranges::count_if(cluster.servers(), &RegionServer::takes_regions));
  writes_before_interval_.resize(by_server.size());
  double writes = 0;
  for (std::size_t i = 0; i < by_server.size(); ++i)
    writes += by_server[i].writes - writes_before_interval_[i];
  double refused = 0;
  for (const Tally& tally : by_server) refused += tally.delayed_writes;
  if ((writes > 0 || refused > refused_before_interval_) && writes < writes_to_tell_heat(servers))
    return;
  refused_before_interval_ = refused;

  for (RegionServer* server : cluster.servers()) {
    const double total = by_server[server->index()].writes;
    const double own = total - std::exchange(writes_before_interval_[server->index()], total);
    if (writes > 0 && own >= (hot_share(servers) - 1e-9) * writes)
      note_heat(*server, own, writes, servers);
    server->begin_interval();
  }
  interval_began_ = cluster.now();
}

// Takes the hottest regions of the hottest table, until the rest are no more than a fair load and
// none of them is comparable.
void Sampler::note_heat(RegionServer& server, double writes, double all_writes, int servers) {
  std::vector<std::pair<double, Region*>> loads;
  std::map<int, double> by_table;
  warm_up(server.regions());
  for (const auto* regions : {&server.regions(), &server.retired_regions()}) {
    for (Region* region : *regions) {
      const double own = server.intake().writes_in_interval(*region);
      if (own <= 0) continue;
      loads.emplace_back(own, region);
      by_table[region->info->table] += own;
    }
  }
  if (loads.empty()) return;
  const int table =
      std::ranges::max_element(by_table, {}, [](const auto& entry) { return entry.second; })->first;
  std::erase_if(loads, [table](const auto& load) { return load.second->info->table != table; });
  std::ranges::stable_sort(loads, std::greater(), [](const auto& load) { return load.first; });

  const auto [most, hottest] = loads.front();
  Heat heat{interval_began_,
            server.now(),
            server.index(),
            hot_share(servers),
            writes / all_writes,
            most / all_writes,
            indivisible_share(*hottest) * most / all_writes,
            {},
            hottest->range()};
  constexpr std::size_t kMostRegionsKept = 64;
  for (const auto& [own, region] : loads) {
    if (writes <= all_writes / servers && own < most / 2) break;
    writes -= own;
    heat.range = heat.range.hull(region->range());
    if (heat.regions.size() < kMostRegionsKept) heat.regions.push_back(region->info);
  }
  heat_.push_back(std::move(heat));
}

// Going on would take long and tell nothing new.
bool Sampler::is_hopeless(const Tally& total) {
  constexpr std::int64_t kMostFlushesWhileFailing = 100'000;
  const Tally last = std::exchange(last_total_, total);
  const bool failing = total.failed_writes - last.failed_writes > total.writes - last.writes;
  flushes_while_failing_ =
      failing ? flushes_while_failing_ + total.all_flushed().files - last.all_flushed().files : 0;
  return flushes_while_failing_ > kMostFlushesWhileFailing;
}

}  // namespace splitsim
