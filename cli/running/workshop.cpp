#include "cli/running/workshop.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <limits>
#include <memory>
#include <optional>

#include "input/limits.h"

namespace splitsim {

std::vector<Option> run_options(const char* runs_help, const std::vector<Option>& own) {
  std::vector<Option> options = {
      {"seed", "N", "Seed the first run with N, in place of the scenario's seed."},
      {"runs", "N", runs_help},
      {"jobs", "N", "Use at most N cores. It changes no result. Default: all."},
      {"set", "PATH=VALUE",
       "Change a value of the scenario, such as cluster.servers=8 or table.events.policy=constant, "
       "or an HBase setting by its own name. May be repeated."},
  };
  options.insert(options.end(), own.begin(), own.end());
  return options;
}

std::vector<Option> study_options(const char* runs_help, const std::vector<Option>& own) {
  std::vector<Option> options = run_options(runs_help, own);
  options.push_back(
      {"store", "DIR", "Keep each finished run in DIR, and make only those that it lacks."});
  options.push_back(
      {"shard", "I/N", "Make only the Ith of N shares of the runs, from 1, for gather."});
  return options;
}

void review_assertions(const Model& model) {
  const Scenario& scenario = model.scenario;
  if (scenario.workloads.empty() && scenario.loads.empty() && scenario.actions.empty() &&
      scenario.duration > 0)
    print_warnings({scenario.name + " has no writes, so its limits are tested on an idle cluster"});
  for (std::size_t i = 0; i < scenario.assertions.size(); ++i) {
    const AssertionSpec& assertion = scenario.assertions[i];
    if (model.assertions[i].figure->unit == Unit::kShare && model.assertions[i].max > 1)
      throw InputError(
          assertion.max->origin,
          R"(a share is at most 1, so this limit would test nothing; write 0.2 or "20%")");
    if (assertion.from == 0 || assertion.from < scenario.duration) continue;
    throw InputError(
        assertion.origin,
        fmt::format("this limit holds from {}, but the run ends at {}, so it would test nothing",
                    print_duration(assertion.from), print_duration(scenario.duration)));
  }
}

Workshop::Workshop(const Arguments& arguments, int default_runs)
    : arguments_(arguments),
      seed_(arguments.integer("seed", 0, std::numeric_limits<std::int64_t>::max() - limits::kRuns)),
      runs_(static_cast<int>(arguments.integer("runs", 1, limits::kRuns).value_or(default_runs))),
      jobs_(static_cast<int>(arguments.integer("jobs", 1, 1024).value_or(own_cores()))) {}

Spreader& Workshop::spreader() {
  return spreader_ ? *spreader_ : spreader_.emplace(arguments_, jobs_);
}

TrialSpec Workshop::trial_of(const Model& model) const {
  return {.name = model.scenario.name,
          .make_model = borrowed(model),
          .first_seed = first_seed(model.scenario),
          .runs = runs_};
}

void Workshop::run(std::deque<Trial>& trials, const std::string& news) {
  if (spreader().leads()) print_note(news);
  spreader().run(trials, inputs_, false);
}

void Workshop::finish(std::deque<Trial>& trials) {
  spreader().run(trials, inputs_, true);
  traces_.reset();  // its scratch folder would outlive a broken pipe
}

const Trial& Workshop::finish(TrialSpec only) {
  only_trial_.emplace_back(std::move(only));
  finish(only_trial_);
  return only_trial_.front();
}

std::shared_ptr<const Model> Workshop::model_of(Scenario scenario, bool runs_again) {
  std::unique_lock lock(mutex_);
  traces_->copy(scenario, runs_again);
  lock.unlock();
  auto model = std::make_shared<const Model>(std::move(scenario));
  lock.lock();
  for (const InputFile& file : model->scenario.files) {
    if (std::ranges::count(inputs_, file.path, &InputFile::path) == 0) inputs_.push_back(file);
  }
  return model;
}

std::optional<OutputFolder> Workshop::output_folder(std::vector<std::string> names) const {
  const auto path = arguments_.text("out");
  return path ? std::optional(OutputFolder(*path, std::move(names), inputs_, "--out"))
              : std::nullopt;
}

}  // namespace splitsim
