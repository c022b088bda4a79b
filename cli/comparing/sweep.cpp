#include "cli/comparing/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>

#include "analysis/decisions/sensitivity.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr std::size_t kLeastPoints = 30;
constexpr std::size_t kPointsPerGuess = 5;

struct Knob {
  Guess guess;
  double low;
  double high;
  std::function<void(Scenario&, double)> turn;

  // A range of times may start at 0, which a log scale does not reach.
  double at(double place) const {
    const double least = low > 0 ? low : high / 1000;
    return least * std::pow(high / least, (place + 1) / 2);
  }
};

void scale_volume(Scenario& scenario, double factor) {
  for (WorkloadSpec& workload : scenario.workloads) {
    for (RateSpec::Point& point : workload.rate.points) point.rate *= factor;
  }
  for (BulkLoadSpec& load : scenario.loads) {
    if (load.rows) load.rows = std::ceil(*load.rows * factor);
    if (load.bytes) load.bytes = *load.bytes * factor;
  }
}

// Traces and listings of files are facts.
bool has_guessed_volume(const Scenario& scenario) {
  return std::ranges::any_of(scenario.workloads,
                             [](const WorkloadSpec& workload) { return !workload.trace; }) ||
         std::ranges::any_of(scenario.loads,
                             [](const BulkLoadSpec& load) { return load.rows || load.bytes; });
}

std::vector<Knob> knobs_of(const Scenario& scenario) {
  std::vector<Knob> knobs;
  for (std::size_t index = 0; index < scenario.hardware_ranges.size(); ++index) {
    const HardwareRange& range = scenario.hardware_ranges[index];
    if (range.low == range.high) continue;
    // A variant with other hardware stays as far from the first.
    const auto turn = [index, range](Scenario& variant, double value) {
      const double own = variant.hardware_ranges[index].value;
      range.set(variant.hardware, range.value > 0 ? value * own / range.value : value + own);
    };
    const auto print = [&range](double value) {
      return is_rate(range.name) ? print_bytes(value) + "/s" : print_duration(from_seconds(value));
    };
    knobs.push_back({{std::string(range.name), print(range.low), print(range.high)},
                     range.low,
                     range.high,
                     turn});
  }
  const auto [least, most] = scenario.analysis.volume_range;
  if (least < most && has_guessed_volume(scenario))
    knobs.push_back({{"volume", fmt::format("{:g} times", least), fmt::format("{:g} times", most)},
                     least,
                     most,
                     scale_volume});
  return knobs;
}

}  // namespace

Sweep add_sweep_trials(const std::vector<NamedScenario>& variants, Workshop& workshop,
                       std::deque<Trial>& trials) {
  const std::vector<Knob> knobs = knobs_of(variants.front().scenario);
  if (knobs.empty())
    throw InputError({"--sensitivity"},
                     "every range is a single value, so there is nothing to vary");
  const std::uint64_t seed = workshop.first_seed(variants.front().scenario);
  Sweep sweep{.points = spread_points(
                  knobs.size(), std::max(kLeastPoints, kPointsPerGuess * knobs.size()), seed)};
  for (const Knob& knob : knobs) sweep.guesses.push_back(knob.guess);

  for (const NamedScenario& variant : variants) {
    for (std::size_t index = 0; index < sweep.points.size(); ++index) {
      const auto make_model = [&workshop, &variant, knobs, point = sweep.points[index]] {
        Scenario scenario = variant.scenario;
        for (std::size_t i = 0; i < knobs.size(); ++i)
          knobs[i].turn(scenario, knobs[i].at(point[i]));
        return workshop.model_of(std::move(scenario), true);
      };
      trials.emplace_back(TrialSpec{.name = variant.name,
                                    .make_model = make_model,
                                    .first_seed = seed + index,
                                    .is_compared = true});
    }
  }
  return sweep;
}

void add_sweep_costs(Comparison& comparison, std::deque<Trial>& trials) {
  const std::size_t points = comparison.sweep->points.size();
  for (std::size_t first = trials.size() - points * comparison.variants.size();
       first < trials.size(); first += points) {
    Trial& all = trials[first];
    for (std::size_t point = 1; point < points; ++point) all.absorb(trials[first + point]);
    comparison.sweep->costs.push_back(
        costs_of(all.study().runs, all.timings(), comparison.peak_hours));
  }
}

}  // namespace splitsim
