#include "policies/balancer/balancer.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

#include "policies/balancer/search.h"
#include "sim/base/text.h"
#include "sim/cluster.h"
#include "sim/server/recent_writes.h"

namespace splitsim {
namespace {

constexpr Time kPollPeriod = 100 * kMillisecond;
constexpr int kAllTables = -1;

class Balancer final : public Actor {
 public:
  explicit Balancer(const BalancerSettings& settings) : settings_(settings) {}

  void start(Cluster& cluster) override {
    cluster_ = &cluster;
    random_ = Random(cluster.spec().seed).fork("balancer");
    wait_for_next_run();
  }

 private:
  struct Move {
    Region* region;
    RegionServer* to;
  };

  void wait_for_next_run() {
    cluster_->at(cluster_->master().chore(settings_.period).next_after(cluster_->now()),
                 [this] { run(); });
  }

  void run() {
    Master& master = cluster_->master();
    if (!master.switches().balancer || cluster_->servers().size() < 2) return wait_for_next_run();
    cluster_->catch_up();
    if (master.holds_up_balancer()) return wait_for_next_run();
    servers_ = master.destinations();
    if (!is_as_when_nothing_helped()) {
      for (const auto& [table, weights] : weigh_tables()) {
        if (Costs(weights, servers_.size(), settings_).needs_balance()) plan(table);
      }
    }
    last_run_ = cluster_->now();
    planned_ = plan_.size();
    random_.shuffle(plan_);
    submit_next();
  }

  // A search that found nothing is repeated only hourly while no region or server changes.
  bool is_as_when_nothing_helped() {
    std::size_t changes = servers_.size();
    for (const RegionServer* server : cluster_->servers()) changes += server->retirements() << 16;
    const bool unchanged = std::exchange(changes_, changes) == changes;
    return unchanged && cluster_->now() < last_vain_search_ + kHour && cluster_->now() >= kHour;
  }

  // The servers' totals, which say whether to balance without a look at any region.
  std::map<int, std::vector<Weight>> weigh_tables() {
    std::map<int, std::vector<Weight>> groups;
    for (std::size_t server = 0; server < servers_.size(); ++server) {
      for (const auto& [table, hosted] : servers_[server]->hosted_tables()) {
        const Tally& tally = hosted.tally;
        const double writes =
            tally.writes - std::exchange(writes_at_last_run_[&tally], tally.writes);
        groups[settings_.by_table ? table : kAllTables].push_back(
            {server, settings_.by_table ? 0 : static_cast<std::size_t>(table),
             static_cast<double>(tally.regions), tally.regions > 0 ? writes : 0,
             static_cast<double>(tally.store_bytes >> 20),
             static_cast<double>(tally.remote_bytes >> 20)});
      }
    }
    return groups;
  }

  MovableRegion weigh(const RegionReport& report, std::size_t server) const {
    const Region& region = *report.region;
    const Time now = cluster_->now();
    // A rate takes two samples, so a fresh daughter looks cold.
    const bool sampled =
        report.created <=
        std::max(last_run_, cluster_->master().chore(settings_.sample_period).last_until(now));
    const double writes = sampled
                              ? write_rate(region, now) *
                                    to_seconds(std::min(settings_.period, settings_.sample_period))
                              : 0;
    MovableRegion movable{
        .weight = {server, settings_.by_table ? 0 : static_cast<std::size_t>(report.table), 1,
                   writes, static_cast<double>(report.megabytes())},
        .created = report.created};
    std::map<int, double> by_home;
    for (const Store& store : region.stores) {
      for (const StoreFile& file : store.files)
        by_home[file.home] += static_cast<double>(file.bytes) / kMegabyte;
    }
    for (const auto& [home, megabytes] : by_home) {
      const auto place =
          home < 0 ? servers_.end() : std::ranges::find(servers_, home, &RegionServer::index);
      if (home < 0) movable.local_megabytes = megabytes;
      if (place == servers_.end() || megabytes <= movable.megabytes_at_old_home) continue;
      movable.old_home = static_cast<std::size_t>(place - servers_.begin());
      movable.megabytes_at_old_home = megabytes;
    }
    return movable;
  }

  void plan(int table) {
    std::vector<Region*> regions;
    std::vector<MovableRegion> movable;
    for (std::size_t server = 0; server < servers_.size(); ++server) {
      for (const RegionReport& report : servers_[server]->reports()) {
        if (table != kAllTables && report.table != table) continue;
        regions.push_back(report.region);
        movable.push_back(weigh(report, server));
      }
    }
    const bool off_peak = settings_.off_peak.contains(cluster_->spec().clock, cluster_->now());
    const std::vector<std::size_t> placement =
        settings_.simple
            ? balance_simply(movable, servers_.size())
            : balance_stochastically(movable, servers_.size(), settings_, off_peak, random_);
    for (std::size_t i = 0; i < regions.size(); ++i) {
      if (placement[i] != movable[i].weight.server)
        plan_.push_back({regions[i], servers_[placement[i]]});
    }
    last_vain_search_ = plan_.empty() ? cluster_->now() : -kNever;
  }

  void submit_next() {
    const bool paced = settings_.longest_run > 0;
    if (plan_.empty() || (paced && cluster_->now() > last_run_ + settings_.longest_run)) {
      plan_.clear();
      return wait_for_next_run();
    }
    const Move move = plan_.back();
    plan_.pop_back();
    cluster_->caught_up(*move.region->server);
    if (move.region->state == RegionState::kOpen)
      cluster_->master().move(*move.region, *move.to,
                              {"balancer", "the balancer evened out the servers"});
    paced ? pace() : cluster_->at(cluster_->now(), [this] { submit_next(); });
  }

  // A move waits for those before it, but no longer than its share of the run.
  void pace() {
    const auto submitted = static_cast<Time>(planned_ - plan_.size());
    const Time next_start =
        last_run_ + submitted * (settings_.longest_run / static_cast<Time>(planned_));
    const int in_transition = cluster_->master().regions_in_transition();
    double regions = 0;
    for (const RegionServer* server : servers_)
      regions += static_cast<double>(server->regions().size());
    const bool too_many =
        in_transition >= std::max(1.0, std::floor(regions * settings_.most_in_transition));
    const Time now = cluster_->now();
    if ((in_transition > 0 && now < next_start) ||
        (too_many && now <= last_run_ + settings_.longest_run))
      return cluster_->at(now + kPollPeriod, [this] { pace(); });
    cluster_->at(now, [this] { submit_next(); });
  }

  const BalancerSettings& settings_;
  Cluster* cluster_ = nullptr;
  Random random_;
  std::vector<RegionServer*> servers_;
  std::vector<Move> plan_;
  std::size_t planned_ = 0;
  Time last_run_ = 0;
  Time last_vain_search_ = -kNever;
  std::size_t changes_ = 0;
  std::map<const Tally*, double> writes_at_last_run_;
};

}  // namespace

std::unique_ptr<Actor> make_balancer(const BalancerSettings& settings) {
  return std::make_unique<Balancer>(settings);
}

}  // namespace splitsim
