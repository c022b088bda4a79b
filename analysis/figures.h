// The figures of a summary. Each is declared once, here: its name, its meaning and how to get it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/result.h"
#include "analysis/storms.h"
#include "sim/settings/descriptor.h"

namespace splitsim {

// What happened in the cluster or in one table, during the run or a period of it.
struct Facts {
  Period period;
  Tally tally;
  double waiting_writes = 0;
  double hottest_server_writes = 0;
  Time duration = 0;
  std::vector<const Event*> events;  // those that last are here if any part of them is
  std::vector<SplitRecord> splits;
  SplitPeaks peaks;
  std::size_t storms = 0;
  Time hot_time = 0;
  Time longest_hotspot = 0;
  int most_splits_survived = 0;
  int oversized_regions = 0;
  int splits_of_merged_regions = 0;  // where the normalizer thrashes
  std::vector<const LoadReport*> loads;
  Time longest_offline = 0;  // of the regions that still are at the end
};

enum class Unit : std::uint8_t { kCount, kBytes, kSeconds, kShare, kRate };

enum class Worse : std::uint8_t { kMore, kLess, kNeither };

struct Figure {
  std::string_view name;
  Unit unit;
  std::string_view help;
  std::optional<double> (*measure)(const Facts&);
  Worse worse = Worse::kMore;
};

std::span<const Figure> figures();
// It must exist.
const Figure& figure_named(std::string_view name);

// Throws an InputError with a suggestion if there is none.
const Figure& figure_named(const Definition& name);

// Rounded, as a summary has it.
std::optional<double> value_of(const Figure& figure, const Facts& facts);
Summary summarize(const Facts& facts);

// The least amount that is worth telling apart from none.
double grain_of(Unit unit);
// The value of a figure that exists.
std::optional<double> figure_of(const Summary& summary, std::string_view name);
// The same for each run, of one table or of the cluster for -1.
std::vector<std::optional<double>> figure_by_run(std::span<const RunResult> runs,
                                                 std::string_view name, int table = -1);

// Of the values that there are. Empty unless most are there.
std::optional<double> median_of(const std::vector<std::optional<double>>& values);

std::string print_figure(Unit unit, std::optional<double> value);

// The time that at least one of the stretches covers.
Time covered_time(std::vector<std::pair<Time, Time>> stretches);

}  // namespace splitsim
