#include "cli/running/trial.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>

namespace splitsim {
namespace {

// A warning that not all variants share is put down to those that have it.
std::vector<std::string> merge_warnings(const std::vector<const Trial*>& trials) {
  std::vector<std::vector<std::string>> by_trial;
  for (const Trial* trial : trials) {
    by_trial.push_back(all_warnings(trial->study()));
    if (trial->study().duration != trials[0]->study().duration)
      by_trial.back().emplace_back("its duration differs from the first's, so totals differ too");
  }
  std::vector<std::string> merged;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    for (const std::string& warning : by_trial[i]) {
      const bool shared = std::ranges::all_of(
          by_trial, [&](const auto& others) { return std::ranges::count(others, warning) > 0; });
      if (!shared || i == 0)
        merged.push_back(shared ? warning : trials[i]->spec().name + ": " + warning);
    }
  }
  return merged;
}

}  // namespace

ModelMaker borrowed(const Model& model) {
  return [&model] { return std::shared_ptr<const Model>(std::shared_ptr<void>(), &model); };
}

Trial::Trial(TrialSpec spec)
    : spec_(std::move(spec)),
      timings_(spec_.is_compared ? spec_.runs : 0),
      curves_(spec_.runs),
      measurements_(spec_.runs) {
  study_.runs.resize(spec_.runs);
}

std::shared_ptr<const Model> Trial::model() {
  const std::scoped_lock lock(mutex_);
  if (model_) return model_;
  model_ = spec_.make_model();
  study_.scenario_name = model_->scenario.name;
  study_.duration = model_->scenario.duration;
  study_.warnings = model_->warnings;
  if (spec_.whole_runs > 0) study_.settings = model_->settings;
  assertions_ = model_->assertions;
  for (std::size_t index = 0; index < model_->scenario.tables.size(); ++index) {
    const TableDefinition& table = *model_->tables[index].definition;
    thresholds_.push_back(
        static_cast<double>(std::min(table.settings.max_file_size.bytes, table.splitter_limit)));
  }
  return model_;
}

Digest Trial::simulate(int run, int threads, const std::function<void(double)>& on_progress) {
  const std::shared_ptr<const Model> shared = model();
  const Scenario& scenario = shared->scenario;
  const bool whole = run < spec_.whole_runs;
  const Time length = std::max<Time>(1, std::min(scenario.duration, spec_.stop_at));
  Digest digest{simulate_run(*shared, {.seed = spec_.first_seed + run,
                                       .threads = threads,
                                       .stop_at = spec_.stop_at,
                                       .keeps_checkpoints = spec_.is_compared || spec_.is_judged,
                                       .keeps_server_series = whole && spec_.is_drawn,
                                       .keeps_key_maps = run == 0 && spec_.is_drawn,
                                       .keeps_data_profiles = whole && spec_.is_profiled,
                                       .followed_key = run == 0 ? spec_.followed_key : std::nullopt,
                                       .probe = run == 0 ? spec_.probe : nullptr,
                                       .on_progress = [&](Time now) {
                                         on_progress(to_seconds(now) / to_seconds(length));
                                       }})};
  if (spec_.is_compared) digest.timing = timing_of(digest.result, scenario.clock);
  if (spec_.is_compared && spec_.is_drawn)
    digest.curves = curves_of(digest.result, scenario.duration);
  if (spec_.is_judged) digest.measurements = measure(shared->assertions, digest.result);
  digest.result.checkpoints = {};
  if (!whole) digest.result = brief_of(digest.result);
  return digest;
}

void Trial::accept(int run, Digest digest) {
  model();
  study_.runs[run] = std::move(digest.result);
  if (spec_.is_compared) timings_[run] = digest.timing;
  curves_[run] = std::move(digest.curves);
  measurements_[run] = std::move(digest.measurements);
  const std::scoped_lock lock(mutex_);
  if (++accepted_ == spec_.runs) model_.reset();
}

std::vector<Verdict> Trial::verdicts() const {
  std::vector<Verdict> verdicts;
  for (std::size_t i = 0; i < assertions_.size(); ++i) {
    std::vector<Measurement> by_run;
    for (const std::vector<Measurement>& of_run : measurements_) by_run.push_back(of_run[i]);
    verdicts.push_back(judge(assertions_[i], std::move(by_run)));
  }
  return verdicts;
}

Variant Trial::variant(DailyHours peak_hours) const {
  Variant variant{.name = spec_.name,
                  .summary = median_summary(study_),
                  .thresholds = thresholds_,
                  .costs = costs_of(study_.runs, timings_, peak_hours),
                  .first_run = {study_.scenario_name,
                                study_.duration,
                                study_.settings,
                                study_.warnings,
                                {study_.runs[0]}}};
  for (int table = 0; table < std::ssize(thresholds_); ++table)
    variant.tables.push_back({study_.runs[0].tables[table].name, median_summary(study_, table)});
  std::vector<const Curves*> seeds;
  for (const Curves& curves : curves_) seeds.push_back(&curves);
  if (spec_.is_drawn) variant.bands = bands_of(seeds);
  return variant;
}

void Trial::absorb(const Trial& other) {
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  append(study_.runs, other.study_.runs);
  append(timings_, other.timings_);
  append(curves_, other.curves_);
  append(measurements_, other.measurements_);
}

Comparison comparison_of(const std::vector<const Trial*>& trials,
                         std::optional<DailyHours> peak_hours) {
  const Trial& first = *trials.front();
  Comparison comparison{.first_seed = first.spec().first_seed,
                        .seeds = first.spec().runs,
                        .peak_hours = peak_hours.value_or(first.timings()[0].busiest_hours()),
                        .warnings = merge_warnings(trials)};
  for (const Trial* trial : trials)
    comparison.variants.push_back(trial->variant(comparison.peak_hours));
  return comparison;
}

}  // namespace splitsim
