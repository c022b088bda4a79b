// What was predicted from earlier exports, beside what then happened.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/figures.h"

namespace splitsim {

struct Forecast {
  const Figure* figure;
  double predicted;  // the median of the runs
  double low;        // and their extremes
  double high;
  double observed;
  std::string cause;  // the likely one, if it is a miss

  // Within a tenth of the observed, or else one split, one region, one megabyte or two seconds.
  bool holds() const;
  bool is_within_runs() const { return low <= observed && observed <= high; }
};

// `values` has one for each run.
Forecast forecast_of(std::string_view figure, const std::vector<double>& values, double observed);

struct TableForecasts {
  std::string name;
  std::vector<Forecast> forecasts;
};

// A region of the start that split more often than in any run, or less.
struct RegionMiss {
  std::string table;
  KeyRange range;
  Forecast splits;
};

struct Backtest {
  Time duration;
  int runs;
  std::vector<Forecast> cluster;
  std::vector<TableForecasts> tables;
  std::vector<RegionMiss> regions;
  std::vector<std::string> warnings;
};

}  // namespace splitsim
