#include "cli/tuning/extra_cuts.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <utility>

#include "cli/running/simulate.h"
#include "input/limits.h"

namespace splitsim {
namespace {

// Leaves room for the writes that come meanwhile.
constexpr double kFill = 0.9;

std::int64_t lowest_threshold(const TableDefinition& definition) {
  constexpr int kDraws = 1000;
  Random random;
  std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
  for (int draw = 0; draw < kDraws; ++draw)
    lowest = std::min(
        lowest, definition.make_policy(random)->threshold(SplitPolicy::kLargestCountThatMatters));
  return std::min({lowest, definition.splitter_limit, definition.settings.max_file_size.bytes});
}

class Planner final : public Actor {
 public:
  Planner(const Model& model, int table, ExtraCuts& plan)
      : model_(model), table_(table), plan_(plan) {}

  void start(Cluster& cluster) override {
    cluster.at(plan_.needed_by, [this, &cluster] {
      plan(cluster);
      cluster.stop();
    });
  }

 private:
  struct Heap {
    Content content;
    double bytes = 0;
  };

  void plan(Cluster& cluster) {
    cluster.catch_up();
    const std::vector<Region*>& regions = cluster.regions_of(table_);
    const TableDefinition& definition = *cluster.table(table_).definition;
    const TableSettings& settings = definition.settings;
    plan_.regions_before = regions.size();
    plan_.threshold = lowest_threshold(definition);

    std::deque<PreparedFiles> jobs;
    std::map<std::pair<std::size_t, int>, Heap>
        heaps;  // by region, and by family unless their sum counts
    const auto add = [&](std::size_t region, int family, const Content& content) {
      Heap& heap = heaps[{region, settings.split_on_sum_of_stores ? 0 : family}];
      heap.content.add(content);
      heap.content.retain(regions[region]->stores[family].retention(cluster.now()));
      heap.bytes += static_cast<double>(
          lay_out_hfile(content.cells(), 1, settings.families[family].format).bytes);
    };
    for (std::size_t i = 0; i < regions.size(); ++i) {
      for (int family = 0; family < std::ssize(settings.families); ++family) {
        for (const StoreFile& file : regions[i]->stores[family].files) add(i, family, file.content);
      }
    }
    for (const LoadModel& load : model_.loads) {
      if (load.spec->shape.table != table_) continue;
      for (const LoadFile& file :
           jobs.emplace_back(load, cluster.spec(), settings).cut_on(regions, cluster.now())) {
        Content content;
        content.add(file.cells->clone());
        const std::size_t last = Cluster::index_of(regions, content.last_row());
        for (std::size_t i = Cluster::index_of(regions, content.first_row()); i <= last; ++i)
          add(i, file.family, content.within(regions[i]->range(), false));
      }
    }
    for (const auto& [place, heap] : heaps) cut(heap, regions[place.first]->range());
    std::ranges::sort(plan_.keys);
    plan_.keys.erase(std::unique(plan_.keys.begin(), plan_.keys.end()), plan_.keys.end());
  }

  void cut(const Heap& heap, const KeyRange& range) {
    if (heap.content.empty()) return;
    const double pieces = std::ceil(
        heap.bytes / (kFill * static_cast<double>(std::max<std::int64_t>(1, plan_.threshold))));
    if (pieces + static_cast<double>(plan_.keys.size()) > limits::kRegions)
      throw InputError({model_.scenario.name}, "the table would need over a million regions");
    const double half_a_row = 0.5 / heap.content.cells().rows;
    double before = 0;
    for (int piece = 1; piece <= pieces; ++piece) {
      const double share = piece / pieces;
      const Key key = piece < pieces ? index_row(heap.content.row_at(share - half_a_row),
                                                 heap.content.row_at(share + half_a_row))
                                     : Key();
      if (piece < pieces && (key <= range.start || !range.contains(key))) continue;
      const double below = key.empty() ? 1 : heap.content.share_below(key);
      plan_.largest_bytes =
          std::max(plan_.largest_bytes,
                   static_cast<std::int64_t>(heap.bytes * (below - std::exchange(before, below))));
      if (!key.empty()) plan_.keys.push_back(key);
    }
  }

  const Model& model_;
  int table_;
  ExtraCuts& plan_;
};

// The cuts begin when the table is as it will be at the load, which is the slowest case.
void time_the_cuts(Scenario scenario, int table, std::uint64_t seed, ExtraCuts& plan) {
  constexpr Time kPatience = 30 * kDay;
  std::erase_if(scenario.loads,
                [table](const BulkLoadSpec& load) { return load.shape.table == table; });
  std::erase_if(scenario.actions,
                [&](const ActionSpec& action) { return action.at > plan.needed_by; });
  scenario.actions.push_back({.kind = ActionKind::kApplySplits,
                              .name = "apply_splits",
                              .at = plan.needed_by,
                              .origin = {"presplit"},
                              .table = table,
                              .splits = plan.keys,
                              .budget = plan.budget,
                              .every = plan.every});
  scenario.duration = plan.needed_by + kPatience;
  scenario.analysis.sample_interval = 15 * kMinute;
  const Study study = simulate(Model(std::move(scenario)), {.first_seed = seed});
  plan.obstacle = "they are not done after " + print_duration(kPatience);
  for (const Event& event : study.runs[0].events) {
    if (event.began != plan.needed_by || event.table != table) continue;
    if (event.kind == EventKind::kAction && event.cause == "apply_splits")
      plan.takes = event.time - event.began;
    if (event.kind == EventKind::kActionRefused) plan.obstacle = event.reason;
  }
}

}  // namespace

Pacing calm_pace(const AnalysisSpec& analysis) {
  const Time step = analysis.storm_window >= kMinute ? kMinute : kSecond;
  return {std::max(1, analysis.storm_splits - 1), (analysis.storm_window / step + 1) * step};
}

ExtraCuts plan_extra_cuts(const Scenario& scenario, int table, std::uint64_t seed) {
  const Pacing pace = calm_pace(scenario.analysis);
  ExtraCuts plan{.needed_by = kNever, .budget = pace.budget, .every = pace.every};
  for (const BulkLoadSpec& load : scenario.loads) {
    if (load.shape.table == table) plan.needed_by = std::min(plan.needed_by, load.prepared);
  }
  if (plan.needed_by == kNever)
    throw InputError({scenario.name}, "there is no [[bulk_load]] for the table " +
                                          in_quotes(scenario.tables[table].descriptor.name));
  Scenario until_load = scenario;
  until_load.duration = plan.needed_by;
  const Model model(std::move(until_load));
  Planner planner(model, table, plan);
  simulate(model, {.first_seed = seed, .probe = &planner});
  if (!plan.keys.empty()) time_the_cuts(scenario, table, seed, plan);
  return plan;
}

}  // namespace splitsim
