#pragma once

// One scenario on consecutive seeds. Each run is boiled down as it ends, so that a study of many
// needs little memory.
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "analysis/decisions/comparison.h"
#include "cli/running/simulate.h"

namespace splitsim {

// Called when the model is first needed, from any thread.
using ModelMaker = std::function<std::shared_ptr<const Model>()>;

// `model` must outlive the trial.
ModelMaker borrowed(const Model& model);

struct TrialSpec {
  std::string name;
  ModelMaker make_model;
  std::uint64_t first_seed = 1;
  int runs = 1;
  int whole_runs = 0;        // the first so many keep their events, regions and series
  bool is_drawn = false;     // whole runs keep what the output files need as well
  bool is_compared = false;  // variant() will be called
  bool is_judged = false;    // verdicts() will be
  bool is_profiled = false;  // whole runs say where each table's data lies
  Time stop_at = kNever;
  // These two are for the first run.
  std::optional<TableKey> followed_key = std::nullopt;
  Actor* probe = nullptr;
};

// What is kept of one run.
struct Digest {
  RunResult result;
  Timing timing;
  Curves curves;
  std::vector<Measurement> measurements;
};

class Trial {
 public:
  explicit Trial(TrialSpec spec);

  const TrialSpec& spec() const { return spec_; }

  // For run_tasks() and its callers, from any thread. The model is let go once every run is
  // accepted.
  std::shared_ptr<const Model> model();
  Digest simulate(int run, int threads, const std::function<void(double)>& on_progress);
  void accept(int run, Digest digest);

  // The rest needs every run.
  Study& study() { return study_; }
  const Study& study() const { return study_; }
  const std::vector<Timing>& timings() const { return timings_; }
  std::vector<Verdict> verdicts() const;
  Variant variant(DailyHours peak_hours) const;

  // Adds the runs of another trial of the same scenario.
  void absorb(const Trial& other);

 private:
  TrialSpec spec_;
  std::mutex mutex_;
  std::shared_ptr<const Model> model_;
  int accepted_ = 0;

  std::vector<Assertion> assertions_;
  std::vector<double> thresholds_;
  Study study_;
  std::vector<Timing> timings_;
  std::vector<Curves> curves_;
  std::vector<std::vector<Measurement>> measurements_;  // by run
};

// The peak hours are the first run's busiest unless given.
Comparison comparison_of(const std::vector<const Trial*>& trials,
                         std::optional<DailyHours> peak_hours);

}  // namespace splitsim
