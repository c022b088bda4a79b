#include "cli/tuning/plans.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "analysis/decisions/even_cuts.h"
#include "cli/tuning/extra_cuts.h"
#include "policies/split_policies.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr std::size_t kMostPlans = 5000;
constexpr double kFill = 0.8;  // of a maximum, which leaves room for HBase's jitter
constexpr int kMostRegionsPerServer = 1000;

template <class T>
std::vector<T> given_or(const std::vector<T>& given, std::vector<T> chosen) {
  if (!given.empty()) chosen = given;
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

class Proposer {
 public:
  Proposer(const Model& model, int table, const RunResult& survey)
      : model_(model),
        scenario_(model.scenario),
        table_(table),
        definition_(*model.tables[table].definition),
        profile_(survey.data_profiles[table]),
        writes_(survey.write_profiles[table]),
        is_hot_(std::ranges::any_of(survey.hotspots, [&](const Hotspot& hotspot) {
          return hotspot.table == table && 10 * hotspot.hot_time > survey.duration;
        })) {
    for (const EffectiveSetting& setting : model.settings) {
      if (setting.scope == definition_.name &&
          setting.declared.name == "hbase.regionserver.region.split.policy")
        present_policy_ = find_policy(setting.value);
    }
  }

  std::vector<Proposal> propose() {
    for (const Plan& rule : rules()) {
      const std::vector<int> counts = region_counts(rule);
      for (const int regions : counts) add(rule, regions, 0);
      if (!is_hot_ || !scenario_.tune.regions.empty()) continue;
      for (const int regions : {0, counts.back()}) add(rule, regions, 2 * scenario_.servers);
    }
    return proposals_;
  }

 private:
  // It is cut into so many equal parts of its data, and so many of its writes.
  void add(Plan plan, int by_data, int by_writes) {
    plan.table_exists = !scenario_.tables[table_].regions.empty();
    plan.cutting = calm_pace(scenario_.analysis);
    plan.keys_follow_writes = by_writes > 0;
    plan.keeps_policy_and_maximum = plan.hbase_class.ends_with(present_policy_->hbase_class) &&
                                    definition_.settings.max_file_size.bytes ==
                                        (plan.is_managed() ? kMaximumOutOfReach : plan.size);
    if (by_data + by_writes > 0) plan.keys = keys_for(by_data, by_writes);
    if (plan.keys && plan.keys->empty() && (plan.table_exists || by_data != 1)) plan.keys = nullptr;
    const int changes = changes_in(plan);
    if (changes > 0 && names_.insert(plan.name()).second)
      proposals_.push_back({std::move(plan), changes});
    if (proposals_.size() > kMostPlans)
      throw InputError({scenario_.name},
                       fmt::format("[tune] may ask for at most {} plans", kMostPlans));
  }
  bool is_managed_now() const {
    return definition_.splitter_limit != std::numeric_limits<std::int64_t>::max();
  }

  int changes_in(const Plan& plan) const {
    constexpr int kForStartingASplitter = 4;
    return static_cast<int>(plan.policy != present_policy_->name) +
           static_cast<int>(plan.size != definition_.settings.max_file_size.bytes) +
           (is_managed_now()    ? 1
            : plan.is_managed() ? kForStartingASplitter
                                : 0) +
           static_cast<int>(plan.keys != nullptr);
  }

  // Around the size in force, and just under any limit on the largest region.
  std::vector<std::int64_t> usual_sizes() const {
    const std::int64_t in_force =
        std::min(definition_.settings.max_file_size.bytes, definition_.splitter_limit);
    const std::int64_t base =
        in_force > 1000 * kGigabyte ? 10 * kGigabyte : in_force / kMegabyte * kMegabyte;
    std::vector<std::int64_t> sizes = {base / 4, base / 2, base, 2 * base, 4 * base};
    for (const Assertion& assertion : model_.assertions) {
      if (assertion.figure->name != "largest_region_bytes" || !assertion.max ||
          (assertion.table >= 0 && assertion.table != table_))
        continue;
      const auto limit = static_cast<std::int64_t>(std::clamp(*assertion.max, 0.0, 0x1p50));
      // A parent's files and its daughters' can count together for a while.
      for (const double share : {kFill, kFill * kFill, kFill / 2})
        sizes.push_back(static_cast<std::int64_t>(share * static_cast<double>(limit)) /
                        grain(limit) * grain(limit));
      if (limit < base) std::erase_if(sizes, [base](std::int64_t size) { return size > base; });
    }
    std::erase_if(sizes, [](std::int64_t size) { return size < 2 * kMegabyte; });
    return sizes;
  }

  static std::int64_t grain(std::int64_t size) {
    return size >= 8 * kGigabyte ? kGigabyte / 2 : kMegabyte;
  }

  // A policy that keeps key prefixes together is there for the application's sake.
  std::vector<Definition> policies() const {
    if (!scenario_.tune.policies.empty()) return scenario_.tune.policies;
    if (present_policy_->name.find("prefix") != std::string_view::npos)
      return {{std::string(present_policy_->name), {}}};
    std::vector<Definition> names = {{"constant", {}}, {"increasing", {}}, {"managed", {}}};
    if (scenario_.version >= kStepping.since) names.push_back({"stepping", {}});
    return names;
  }

  std::vector<Pacing> pacings() const {
    const AnalysisSpec& analysis = scenario_.analysis;
    const Time period = std::clamp(scenario_.duration / 25 / kSecond * kSecond, kSecond,
                                   std::max(kSecond, 2 * analysis.storm_window));
    std::vector<Pacing> all;
    for (const int budget : given_or(scenario_.tune.budgets,
                                     {1, calm_pace(analysis).budget, 3 * analysis.storm_splits})) {
      for (const Time every : given_or(scenario_.tune.periods, {period, 3 * period}))
        all.push_back({budget, every});
    }
    return all;
  }

  std::vector<Plan> rules() const {
    std::vector<Plan> plans;
    for (const Definition& name : policies()) {
      const bool managed = lower_case(name.value) == "managed";
      const PolicyEntry* entry = managed ? &kConstantSize : find_policy(name.value);
      if (entry == nullptr)
        throw InputError(name.origin, "there is no split policy " + in_quotes(name.value));
      Plan plan{managed ? "managed" : std::string(entry->name),
                "org.apache.hadoop.hbase.regionserver." + std::string(entry->hbase_class)};
      for (const std::int64_t size : given_or(
               managed ? scenario_.tune.thresholds : scenario_.tune.max_sizes, usual_sizes())) {
        plan.size = size;
        for (const Pacing& pacing : managed ? pacings() : std::vector<Pacing>(1))
          plans.emplace_back(plan).splitter = pacing;
      }
    }
    return plans;
  }

  // As it is; two on each server; enough for all the data; and for a policy, a quarter or twice
  // that.
  std::vector<int> region_counts(const Plan& rule) const {
    const double servers = scenario_.servers;
    const auto enough_for = [&](double bytes) {
      const double each = std::ceil(bytes / (kFill * static_cast<double>(rule.size)) / servers);
      return static_cast<int>(
          std::min(100e3, servers * std::clamp<double>(each, 2, kMostRegionsPerServer)));
    };
    std::vector<int> counts = {0, enough_for(0), enough_for(profile_.bytes)};
    if (!rule.is_managed())
      counts.insert(counts.end(), {enough_for(profile_.bytes / 4), enough_for(2 * profile_.bytes)});
    return given_or(scenario_.tune.regions, counts);
  }

  std::shared_ptr<const std::vector<Key>> keys_for(int by_data, int by_writes) {
    auto& shared = keys_[{by_data, by_writes}];
    if (shared) return shared;
    std::vector<Key> starts;
    for (const RegionSpec& region : scenario_.tables[table_].regions)
      starts.push_back(region.range.start);
    if (starts.empty()) starts.emplace_back();
    Random random;
    const auto policy = definition_.make_policy(random);
    std::set<Key> keys;
    std::vector<Key> cuts = even_cuts(profile_, by_data, starts);
    std::ranges::move(even_cuts(writes_, by_writes, starts), std::back_inserter(cuts));
    for (Key& key : cuts) keys.insert(definition_.restrict_key(policy->adjust_key(std::move(key))));
    for (const Key& start : starts) keys.erase(start);
    return shared = std::make_shared<const std::vector<Key>>(keys.begin(), keys.end());
  }

  const Model& model_;
  const Scenario& scenario_;
  int table_;
  const TableDefinition& definition_;
  const DataProfile& profile_;
  const DataProfile& writes_;
  bool is_hot_;
  std::vector<Proposal> proposals_ = {{{}, 0}};
  std::set<std::string> names_;
  const PolicyEntry* present_policy_ = &kStepping;
  std::map<std::pair<int, int>, std::shared_ptr<const std::vector<Key>>> keys_;
};

}  // namespace

std::vector<Proposal> propose_plans(const Model& present, int table, const RunResult& survey) {
  return Proposer(present, table, survey).propose();
}

}  // namespace splitsim
