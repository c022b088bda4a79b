#include "policies/managed_splitter.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "policies/operations/admin.h"
#include "sim/base/text.h"
#include "sim/server/recent_writes.h"

namespace splitsim {
namespace {

class ManagedSplitter final : public Actor {
 public:
  explicit ManagedSplitter(const SplitterSpec& spec) : spec_(spec) {}

  void start(Cluster& cluster) override {
    cluster_ = &cluster;
    wait_for_next_run();
  }

 private:
  struct Candidate {
    Region* region;
    double write_share;  // 0 for one that is chosen for its size
    std::int64_t megabytes;
  };

  // A run that is late starts at once.
  void wait_for_next_run() {
    next_run_ += spec_.every;
    if (next_run_ <= spec_.until) cluster_->at(next_run_, [this] { run(); });
  }

  bool owns(int table) const { return std::ranges::count(spec_.tables, table) > 0; }

  void run() {
    if (!spec_.hours.empty() && !spec_.hours.contains(cluster_->spec().clock, cluster_->now()))
      return wait_for_next_run();
    cluster_->catch_up();
    std::vector<Candidate> candidates = spec_.hot_share ? hot_regions() : std::vector<Candidate>();
    for (const RegionServer* server : cluster_->servers()) {
      for (const RegionReport& report : server->reports()) {
        if (static_cast<double>(report.megabytes()) * kMegabyte <= spec_.threshold ||
            !owns(report.table))
          continue;
        if (report.region->state < RegionState::kClosed)
          candidates.push_back({report.region, 0, report.megabytes()});
      }
    }
    std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& each) {
      return std::pair(each.write_share, each.megabytes);
    });

    std::map<const RegionServer*, int> by_server;
    for (const Candidate& candidate : candidates) {
      if (std::ssize(chosen_) == spec_.budget) break;
      RegionServer& server = *candidate.region->server;
      if (server.compactor().queued() > spec_.longest_queue ||
          std::ranges::count(chosen_, candidate.region, &Candidate::region) > 0)
        continue;
      if (++by_server[&server] <= spec_.budget_per_server) chosen_.push_back(candidate);
    }
    paused_balancer_ = spec_.pauses_balancer && !chosen_.empty() &&
                       std::exchange(cluster_->master().switches().balancer, false);
    split_next();
  }

  // Those with at least the hot share of their table's writes since the last run, if a split can
  // help.
  std::vector<Candidate> hot_regions() {
    std::vector<Candidate> hot;
    std::map<const Region*, double> writes_now;
    for (const int table : spec_.tables) {
      std::vector<Candidate> all;
      double total = 0;
      for (Region* region : cluster_->regions_of(table)) {
        region->server->intake().settle(*region);
        writes_now[region] = region->writes;
        const Time counted_from = std::max(last_look_, region->opened);
        const double rate = (region->writes - writes_before_[region]) /
                            to_seconds(std::max(kSecond, cluster_->now() - counted_from));
        total += all.emplace_back(Candidate{region, rate, 0}).write_share;
      }
      for (Candidate& each : all) {
        if (total > 0 && (each.write_share /= total) >= *spec_.hot_share &&
            indivisible_share(*each.region) < 0.5)
          hot.push_back(each);
      }
    }
    writes_before_ = std::move(writes_now);
    last_look_ = cluster_->now();
    return hot;
  }

  SplitOrder order_for(const Candidate& candidate, const Region& region) const {
    if (candidate.write_share > 0) {
      const std::string setting = fmt::format("managed.hot_share = {}", *spec_.hot_share);
      return {traffic_median(region),
              {"managed",
               fmt::format("the managed splitter found {} of the table's writes here ({}), and "
                           "split where they divide",
                           print_percent(candidate.write_share), setting),
               setting}};
    }
    const std::string setting = "managed.threshold = " + print_bytes(spec_.threshold);
    return {
        .motive = {"managed",
                   fmt::format("the managed splitter found {}, which is above its threshold ({})",
                               print_bytes(candidate.megabytes * kMegabyte), setting),
                   setting},
        .threshold = static_cast<std::int64_t>(spec_.threshold)};
  }

  void split_next() {
    if (chosen_.empty()) {
      if (paused_balancer_) cluster_->master().switches().balancer = true;
      return wait_for_next_run();
    }
    const Candidate candidate = chosen_.front();
    chosen_.pop_front();
    const auto go_on = [this] { cluster_->at(cluster_->now(), [this] { split_next(); }); };
    Region* region = follow_moves(candidate.region, *cluster_);
    if (region == nullptr) return go_on();

    region->server->intake().settle_tabs(*region);
    SplitOrder order = order_for(candidate, *region);
    Event refused = region->server->event(EventKind::kSplitRefused, *region);
    refused.bytes = region->split_size();
    refused.threshold = order.threshold.value_or(0);
    refused.count = 1;
    refused.reason = order.motive.reason;
    refused.setting = order.motive.setting;
    order.answered = [this, go_on, refused](const std::optional<Refusal>& refusal) mutable {
      if (!refusal) return;
      refused.cause = refusal->cause;
      refused.reason += std::string(kBeforeBlocker) + refusal->reason;
      cluster_->report(refused);
      go_on();
    };
    order.ended = [this, asked = cluster_->now()] {
      cluster_->at(next_poll(*cluster_, asked), [this] { split_next(); });
    };
    cluster_->master().force_split(*region, std::move(order));
  }

  const SplitterSpec& spec_;
  Cluster* cluster_ = nullptr;
  Time next_run_ = 0;
  std::deque<Candidate> chosen_;
  bool paused_balancer_ = false;
  Time last_look_ = 0;
  std::map<const Region*, double> writes_before_;
};

}  // namespace

std::unique_ptr<Actor> make_managed_splitter(const SplitterSpec& spec) {
  return std::make_unique<ManagedSplitter>(spec);
}

}  // namespace splitsim
