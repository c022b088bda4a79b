#include "cli/tuning/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>
#include <utility>

#include "cli/tuning/judge.h"
#include "cli/tuning/plan_document.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr int kRetestSeeds = 4;
constexpr int kMostRounds = 4;

class Search {
 public:
  Search(const Node& document, const Model& present, Workshop& workshop, bool is_drawn)
      : document_(document),
        present_(present),
        workshop_(workshop),
        is_drawn_(is_drawn),
        first_seed_(workshop.first_seed(present.scenario)),
        search_seed_(first_seed_ + workshop.runs()) {
    for (const auto& [name, weight] : present.scenario.tune.cost)
      formula_.weights.emplace_back(&figure_named(name), weight);
  }

  Tuning run() {
    survey();
    screen();
    for (int round = 0; round < kMostRounds && winner() == nullptr; ++round) {
      while (retests_ < kMostRounds + round && has_untested_promise()) retest();
      confirm(pick(&Candidate::confirmed, 1 + round, round));
    }
    return conclude();
  }

 private:
  void survey() {
    std::deque<Trial>& batch = batches_.emplace_back();
    survey_ = &batch.emplace_back(TrialSpec{.make_model = borrowed(present_),
                                            .first_seed = search_seed_,
                                            .whole_runs = 1,
                                            .is_judged = true,
                                            .is_profiled = true});
    run_trials(batch, workshop_.jobs());  // in every process, as the plans follow from it
    const RunResult& run = survey_->study().runs[0];
    table_ = static_cast<int>(std::ranges::max_element(run.data_profiles, {}, &DataProfile::bytes) -
                              run.data_profiles.begin());
    const std::vector<Verdict> verdicts = survey_->verdicts();
    for (std::size_t i = verdicts.size(); i-- > 0;) {
      if (!verdicts[i].holds && present_.assertions[i].table >= 0)
        table_ = present_.assertions[i].table;
    }
    table_ = present_.scenario.tune.table.value_or(table_);
    for (Proposal& proposal : propose_plans(present_, table_, run))
      candidates_.push_back({std::move(proposal)});
  }

  TrialSpec trial_of(const Plan& plan, std::uint64_t first_seed, int runs) const {
    const auto make_model = [this, plan] {
      return workshop_.model_of(
          scenario_of(with_plan(document_, table_, plan), present_.scenario.files[0].path), true);
    };
    return {.name = plan.name(),
            .make_model = make_model,
            .first_seed = first_seed,
            .runs = runs,
            .is_judged = true};
  }

  Judge judge() const { return {candidates_[0], table_, formula_}; }

  void screen() {
    std::deque<Trial>& batch = batches_.emplace_back();
    candidates_[0].searched = survey_;
    for (Candidate& candidate : std::span(candidates_).subspan(1))
      candidate.searched = &batch.emplace_back(trial_of(candidate.plan, search_seed_, 1));
    workshop_.run(batch, fmt::format("trying {} for {}",
                                     counted(static_cast<double>(candidates_.size()), "plan"),
                                     present_.tables[table_].definition->name));
    for (Candidate& candidate : candidates_) judge().grade(candidate);
  }

  // Those that pass from the cheapest on, and then the others from the nearest miss on.
  std::vector<Candidate*> in_order() {
    std::vector<Candidate*> all;
    for (Candidate& candidate : candidates_) all.push_back(&candidate);
    std::ranges::stable_sort(all, {}, [](const Candidate* each) {
      return std::pair(std::max(0.0, each->excess), each->rank);
    });
    return all;
  }

  // Of those that pass and lack `done`: the cheapest, the cheapest of each policy, and the safest.
  template <class Flag>
  std::vector<Candidate*> pick(Flag Candidate::*done, int cheapest, int safest) {
    std::vector<Candidate*> open = in_order();
    std::erase_if(open, [&](const Candidate* each) {
      return !each->passes() || each->*done || (std::is_pointer_v<Flag> && !each->retested);
    });
    std::vector<Candidate*> picked;
    std::set<std::string> policies;
    std::erase_if(open, [&](Candidate* each) {
      const bool wanted =
          policies.insert(each->plan.policy).second || std::ssize(picked) < cheapest;
      if (wanted) picked.push_back(each);
      return wanted;
    });
    std::ranges::stable_sort(open, {}, &Candidate::excess);
    picked.insert(picked.end(), open.begin(),
                  open.begin() + std::min<std::ptrdiff_t>(safest, std::ssize(open)));
    return picked;
  }

  bool has_untested_promise() {
    for (const Candidate* each : in_order()) {
      if (each->passes() && each->confirmed == nullptr) return !each->retested;
    }
    return false;
  }

  void retest() {
    ++retests_;
    std::vector<Candidate*> picked = pick(&Candidate::retested, 10, 2);
    // The others' losses are held against the present plan's on the same seeds.
    std::erase(picked, candidates_.data());
    if (!candidates_[0].retested) picked.insert(picked.begin(), candidates_.data());

    std::deque<Trial> batch;
    for (const Candidate* each : picked)
      batch.emplace_back(trial_of(each->plan, search_seed_ + 1, kRetestSeeds));
    workshop_.run(batch,
                  fmt::format("trying {} on {} more seeds",
                              counted(static_cast<double>(batch.size()), "plan"), kRetestSeeds));
    for (std::size_t i = 0; i < picked.size(); ++i) {
      picked[i]->searched->absorb(batch[i]);
      picked[i]->retested = true;
      judge().grade(*picked[i]);
    }
  }

  // The present plan, the nearest miss and the cheapest of all show what the limits cost.
  void confirm(std::vector<Candidate*> picked) {
    if (finalists_.empty()) {
      picked.insert(picked.begin(), candidates_.data());
      picked.push_back(in_order().front());
      picked.push_back(&*std::ranges::min_element(candidates_, {}, &Candidate::rank));
    }
    std::deque<Trial>& batch = batches_.emplace_back();
    for (Candidate* each : picked) {
      if (each->confirmed != nullptr) continue;
      TrialSpec spec = trial_of(each->plan, first_seed_, workshop_.runs());
      spec.whole_runs = 1;
      spec.is_drawn = is_drawn_;
      spec.is_compared = true;
      finalists_.push_back(each);
      each->confirmed = &batch.emplace_back(std::move(spec));
    }
    if (batch.empty()) return;
    workshop_.run(batch, fmt::format("confirming {} on {}",
                                     counted(static_cast<double>(batch.size()), "plan"),
                                     counted(workshop_.runs(), "fresh seed")));
  }

  const Candidate* winner() {
    for (const Candidate* each : in_order()) {
      if (each->confirmed != nullptr && judge().judged(*each).holds()) return each;
    }
    return nullptr;
  }

  Tuning conclude() {
    const Candidate* best = winner();
    const std::vector<Candidate*> order = in_order();
    std::ranges::stable_sort(finalists_.begin() + 1, finalists_.end(), {},
                             [&](const Candidate* each) {
                               return std::pair(each != best, std::ranges::find(order, each));
                             });
    if (best == nullptr)
      best = *std::ranges::find_if(
          order, [](const Candidate* each) { return each->confirmed != nullptr; });

    Tuning tuning{present_.scenario.name, present_.scenario.tables[table_].descriptor, formula_,
                  candidates_.size()};
    std::vector<const Trial*> trials;
    for (const Candidate* each : finalists_) {
      if (each == best) tuning.chosen = trials.size();
      tuning.finalists.push_back(judge().judged(*each));
      trials.push_back(each->confirmed);
    }
    tuning.comparison = comparison_of(trials, std::nullopt);
    tuning.comparison.warnings = all_warnings(best->confirmed->study());
    if (!tuning.best().holds()) diagnose(tuning, *best);
    tuning.table_index = table_;
    tuning.version = present_.scenario.version;
    tuning.splitter_has_more_rules =
        std::ranges::any_of(present_.scenario.splitters, [this](const SplitterSpec& splitter) {
          return std::ranges::count(splitter.tables, table_) > 0 &&
                 (!splitter.hours.empty() || splitter.pauses_balancer || splitter.hot_share ||
                  std::min(splitter.budget_per_server, splitter.longest_queue) !=
                      SplitterSpec::kUnlimited);
        });
    return tuning;
  }

  void diagnose(Tuning& tuning, const Candidate& nearest) const {
    constexpr std::array kOfHeat = {"hottest_server_share",    "hotspot_time_share",
                                    "longest_hotspot_seconds", "most_splits_survived",
                                    "delayed_writes",          "failed_writes"};
    bool heat_is_at_fault = false;
    for (std::size_t i = 0; i < present_.assertions.size(); ++i) {
      if (std::ranges::none_of(candidates_,
                               [i](const Candidate& each) { return each.verdicts[i].holds; }))
        tuning.limits_that_none_kept.push_back(nearest.verdicts[i].name);
      heat_is_at_fault |= !tuning.best().verdicts[i].holds &&
                          std::ranges::count(kOfHeat, present_.assertions[i].figure->name) > 0;
    }
    // A pre-split of ascending keys moves their heat from region to region, which hides its cause.
    for (const Trial* trial : {nearest.confirmed, survey_}) {
      for (const Hotspot& hotspot : trial->study().runs[0].hotspots) {
        if (heat_is_at_fault && hotspot.remedy == "new_row_key" && !tuning.needs_new_row_key)
          tuning.needs_new_row_key = hotspot;
      }
    }
  }

  const Node& document_;
  const Model& present_;
  Workshop& workshop_;
  bool is_drawn_;
  std::uint64_t first_seed_;
  std::uint64_t search_seed_;
  CostFormula formula_;

  int table_ = 0;
  int retests_ = 0;
  Trial* survey_ = nullptr;  // the present plan on the search's seeds
  std::deque<std::deque<Trial>> batches_;
  std::vector<Candidate> candidates_;  // the present plan first
  std::vector<const Candidate*> finalists_;
};

}  // namespace

Tuning search_plans(const Node& document, const Model& present, Workshop& workshop, bool is_drawn) {
  return Search(document, present, workshop, is_drawn).run();
}

}  // namespace splitsim
