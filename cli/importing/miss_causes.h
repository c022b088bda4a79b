#pragma once

#include <string>

#include "analysis/decisions/backtest.h"
#include "cli/importing/observed.h"

namespace splitsim {

// Says why a table's forecast probably missed, from the first thing that went otherwise than
// assumed.
class MissCauses {
 public:
  // `predicted_rate` is the mean over the runs' duration.
  MissCauses(const ImportedScenario& start, const Observed& observed, std::size_t table,
             double predicted_rate);

  std::string of_table(const Forecast& forecast) const;
  // `predicted_bytes` are those within the region's range at the end.
  std::string of_region(std::size_t region, const Forecast& splits, double predicted_bytes) const;

 private:
  std::string changed_rules(const ImportedScenario& start, const ImportedScenario& end) const;
  std::string changed_writes(double predicted_rate, Time duration) const;

  const ImportedTable& table_;
  const ObservedTable& observed_;
  std::string change_;  // empty if none is known
};

}  // namespace splitsim
