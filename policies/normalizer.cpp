#include "policies/normalizer.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "policies/size_survey.h"
#include "sim/base/text.h"
#include "sim/cluster.h"

namespace splitsim {
namespace {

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

  std::vector<SizeOverview> survey_tables() {
    RulesByTable rules;
    for (const Table& table : cluster_->tables()) {
      const auto found = settings_.rules.find(table.definition);
      rules.push_back(found == settings_.rules.end() ? nullptr : &found->second);
    }
    const bool afresh = std::exchange(saw_work_, false) || rules != rules_;
    rules_ = std::move(rules);
    surveys_.resize(cluster_->servers().size());
    cluster_->for_each_server(
        [&](RegionServer& server) { surveys_[server.index()].update(server, rules_, afresh); });
    std::vector<SizeOverview> by_table(rules_.size());
    for (const SizeSurvey& survey : surveys_) {
      for (const SizeOverview& overview : survey.overviews())
        by_table[overview.table].add(overview);
    }
    return by_table;
  }

  void run() {
    cluster_->catch_up();
    if (cluster_->master().regions_in_transition() > 0) return;
    const std::vector<SizeOverview> overviews = survey_tables();
    for (int table = 0; table < std::ssize(rules_); ++table) {
      if (rules_[table] == nullptr) continue;
      const SizeOverview& overview = overviews[table];
      const double average = rules_[table]->average(overview.megabytes, overview.regions);
      if (static_cast<double>(overview.largest) > 2 * average ||
          2 * static_cast<double>(overview.smallest_mergeable) <= average) {
        saw_work_ = true;
        normalize(table, *rules_[table], average);
      }
    }
  }

  void normalize(int table, const NormalizerRules& rules, double average) {
    const std::vector<Region*> regions = cluster_->regions_of(table);
    std::vector<SizedRegion> sized;
    sized.reserve(regions.size());
    for (const Region* region : regions) {
      sized.push_back(size_up(*region->server, region->server->reports()[region->slot],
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
  RulesByTable rules_;
  std::vector<SizeSurvey> surveys_;  // by server
  bool saw_work_ = false;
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
