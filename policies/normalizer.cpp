#include "policies/normalizer.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "sim/base/prefetch.h"
#include "sim/base/text.h"
#include "sim/cluster.h"

namespace splitsim {
namespace {

constexpr std::int64_t kNoneMergeable = std::numeric_limits<std::int32_t>::max();

// Enough of a table's sizes to tell that most runs have nothing to do.
struct Overview {
  int table = 0;
  std::int64_t megabytes = 0;
  std::size_t regions = 0;
  std::int64_t largest = 0;
  std::int64_t smallest_mergeable = kNoneMergeable;

  void add(const Overview& other) {
    megabytes += other.megabytes;
    regions += other.regions;
    largest = std::max(largest, other.largest);
    smallest_mergeable = std::min(smallest_mergeable, other.smallest_mergeable);
  }
};

class Normalizer final : public Actor {
 public:
  explicit Normalizer(const NormalizerSettings& settings) : settings_(settings) {}

  void start(Cluster& cluster) override {
    cluster_ = &cluster;
    random_ = Random(cluster.spec().seed).fork("normalizer");
    if (!settings_.rules.empty()) wait_for_next_run();
  }

 private:
  void wait_for_next_run() {
    cluster_->at(cluster_->master().chore(settings_.period).next_after(cluster_->now()), [this] {
      if (cluster_->master().switches().normalizer) run();
      wait_for_next_run();
    });
  }

  Time last_report_of(const RegionServer& server) const {
    return server.chore(server.settings().report_period).last_until(cluster_->now());
  }

  SizedRegion size_up(const RegionReport& report, Time last_report, bool open) const {
    return {report.opened > std::max<Time>(0, last_report) ? -1 : report.megabytes(),
            cluster_->now() - report.created, open};
  }

  // One overview for each stretch of the server's reports that is of one table.
  void survey(const RegionServer& server, const std::vector<const NormalizerRules*>& rules,
              std::vector<Overview>& stretches) const {
    stretches.clear();
    prefetch(server.reports().data(), server.reports().size() * sizeof(RegionReport));
    const Time last_report = last_report_of(server);
    const auto end = server.reports().end();
    for (auto report = server.reports().begin(); report != end;) {
      Overview stretch{report->table};
      const NormalizerRules* own = rules[stretch.table];
      for (; report != end && report->table == stretch.table; ++report) {
        if (own == nullptr) continue;
        const SizedRegion region = size_up(*report, last_report, true);
        stretch.add({stretch.table, region.megabytes, 1, region.megabytes,
                     may_merge(region, *own) ? region.megabytes : kNoneMergeable});
      }
      if (own != nullptr) stretches.push_back(stretch);
    }
  }

  void run() {
    cluster_->catch_up();
    if (cluster_->master().regions_in_transition() > 0) return;
    std::vector<const NormalizerRules*> rules;
    for (const Table& table : cluster_->tables()) {
      const auto found = settings_.rules.find(table.definition);
      rules.push_back(found == settings_.rules.end() ? nullptr : &found->second);
    }
    by_server_.resize(cluster_->servers().size());
    cluster_->for_each_server(
        [&](const RegionServer& server) { survey(server, rules, by_server_[server.index()]); });
    std::vector<Overview> overviews(rules.size());
    for (const std::vector<Overview>& stretches : by_server_) {
      for (const Overview& stretch : stretches) overviews[stretch.table].add(stretch);
    }
    for (int table = 0; table < std::ssize(rules); ++table) {
      if (rules[table] == nullptr) continue;
      const Overview& overview = overviews[table];
      const double average = rules[table]->average(overview.megabytes, overview.regions);
      if (static_cast<double>(overview.largest) > 2 * average ||
          2 * static_cast<double>(overview.smallest_mergeable) <= average) {
        normalize(table, *rules[table], average);
      }
    }
  }

  void normalize(int table, const NormalizerRules& rules, double average) {
    const std::vector<Region*> regions = cluster_->regions_of(table);
    std::vector<SizedRegion> sized;
    sized.reserve(regions.size());
    for (const Region* region : regions) {
      sized.push_back(size_up(region->server->reports()[region->slot],
                              last_report_of(*region->server),
                              region->state == RegionState::kOpen));
    }
    std::vector<NormalizerPlan> plans = plan_normalization(sized, rules, average);
    if (settings_.most_megabytes_a_run < std::numeric_limits<std::int64_t>::max())
      random_.shuffle(plans);

    const std::string target = rules.explain_average(average);
    std::int64_t total = 0;
    for (const NormalizerPlan& plan : plans) {
      std::int64_t megabytes = 0;
      for (std::size_t i = plan.first; i < plan.end; ++i) megabytes += sized[i].megabytes;
      if ((total += megabytes) > settings_.most_megabytes_a_run) return;
      const std::vector<Region*> members(regions.begin() + static_cast<std::ptrdiff_t>(plan.first),
                                         regions.begin() + static_cast<std::ptrdiff_t>(plan.end));
      submit(members, print_bytes(megabytes * kMegabyte), target, average);
    }
  }

  // A plan that the Master refuses is dropped without a word.
  void submit(const std::vector<Region*>& members, const std::string& size,
              const std::string& target, double average) {
    if (members.size() > 1) {
      cluster_->master().merge(
          members,
          {"normalizer",
           fmt::format(
               "the normalizer merged {} regions of {} together, which is within its target: {}",
               members.size(), size, target),
           target});
      return;
    }
    cluster_->master().force_split(
        *members[0],
        {.motive = {"normalizer",
                    fmt::format("the normalizer found {} to be over twice its target: {}", size,
                                target),
                    target},
         .threshold = static_cast<std::int64_t>(std::min(0x1p62, 2 * average * kMegabyte))});
  }

  const NormalizerSettings& settings_;
  Cluster* cluster_ = nullptr;
  Random random_;
  std::vector<std::vector<Overview>> by_server_;
};

}  // namespace

NormalizerSettings read_normalizer_settings(const SettingReader& site) {
  return {kMillisecond * site.int32({"hbase.normalizer.period", "300000",
                                     "Milliseconds between the normalizer's runs."},
                                    1),
          site.int64({"hbase.normalizer.plans_size_limit.mb", "9223372036854775807",
                      "Megabytes of one table that a run may split or merge."})};
}

std::unique_ptr<Actor> make_normalizer(const NormalizerSettings& settings) {
  return std::make_unique<Normalizer>(settings);
}

}  // namespace splitsim
