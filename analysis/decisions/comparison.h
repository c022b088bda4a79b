#pragma once

// Variants that ran on the same seeds, and which of their differences are more than noise.
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/decisions/curves.h"
#include "analysis/decisions/timing.h"
#include "analysis/study.h"

namespace splitsim {

// With fewer, equal differences in small counts come by chance too often.
constexpr int kLeastSeedsForVerdict = 5;

// One figure of one variant. Less is better.
struct Cost {
  std::string_view name;
  Unit unit;
  std::vector<std::optional<double>> by_seed;  // empty for something that never came
};

struct Variant {
  std::string name;
  Summary summary;  // medians
  std::vector<TableResult> tables;
  std::vector<double> thresholds;  // by table: its maximum size, or its splitter's if that is lower
  std::vector<Cost> costs;
  Bands bands;
  Study first_run;  // whole only if files were asked for
};

// An input that is not known well, and the ends of its range in words.
struct Guess {
  std::string name;
  std::string low;
  std::string high;
};

// The variants again, at points that are spread over the guesses' ranges.
struct Sweep {
  std::vector<Guess> guesses;
  std::vector<std::vector<double>> points;  // each guess from -1 to 1, on a log scale
  std::vector<std::vector<Cost>> costs;     // by variant, with a value for each point
};

struct Comparison {
  std::uint64_t first_seed = 0;
  int seeds = 0;
  DailyHours peak_hours;
  std::vector<Variant> variants;  // the first is the baseline
  std::optional<Sweep> sweep;
  std::vector<std::string> warnings;
};

// The figures of the summary come first.
std::vector<Cost> costs_of(std::span<const RunResult> runs, std::span<const Timing> timings,
                           DailyHours peak_hours);
std::size_t costs_from_the_summary();

// kUnknown is for a figure that some run does not have.
enum class Change : std::uint8_t { kSame, kNoise, kBetter, kWorse, kUnknown };

// Of a variant against another, by their differences seed by seed.
Change change_between(const Comparison& comparison, const Variant& base, const Variant& variant,
                      std::size_t cost);

inline Change change_in(const Comparison& comparison, const Variant& variant, std::size_t cost) {
  return change_between(comparison, comparison.variants.front(), variant, cost);
}

// The variants that no other beats on this figure.
std::vector<const Variant*> leaders_in(const Comparison& comparison, std::size_t cost);

}  // namespace splitsim
