// Variants that ran on the same seeds, and which of their differences are more than noise.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/figures.h"

namespace splitsim {

// With fewer, equal differences in small counts come by chance too often.
constexpr int kLeastSeedsForVerdict = 5;

// One figure of one variant. Less is better.
struct Cost {
  std::string_view name;
  Unit unit;
  std::vector<std::optional<double>> by_seed;

  // Empty stands for something that never came, and sorts last.
  std::optional<double> quantile(double share) const;
};

struct Variant {
  std::string name;
  Summary summary;  // medians
  std::vector<TableResult> tables;
  std::vector<double> thresholds;  // by table: its maximum size, or its splitter's if that is lower
  std::vector<Cost> costs;
};

struct Comparison {
  std::uint64_t first_seed = 0;
  int seeds = 0;
  DailyHours peak_hours;
  std::vector<Variant> variants;  // the first is the baseline
  std::vector<std::string> warnings;
};

// The runs must have kept their `work`.
std::vector<Cost> costs_of(std::span<const RunResult> runs, const WallClock& clock,
                           DailyHours peak_hours);

// kUnknown is for a figure that some run does not have.
enum class Change : std::uint8_t { kSame, kNoise, kBetter, kWorse, kUnknown };

// Of a variant against the baseline, by their differences seed by seed.
Change change_in(const Comparison& comparison, const Variant& variant, std::size_t cost);

}  // namespace splitsim
