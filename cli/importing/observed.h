// What happened to a cluster after it was imported, by its later exports or its logs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/importing/imported_scenario.h"

namespace splitsim {

struct ObservedTable {
  bool exists = true;
  std::vector<int> splits;  // within each region of the start
  int merges = 0;
  std::optional<Time> first_split;  // only a log tells
  int bulk_loaded_files = 0;

  // Only later exports tell these.
  const ImportedTable* later = nullptr;
  std::vector<double> bytes;  // within each region of the start; empty unless all sizes are known
  std::optional<double> rate;
};

class Observed {
 public:
  // The start must have a time. An end that has none, or lies before it, is an InputError.
  Observed(const ImportedScenario& start, const Exports& earlier, const Exports& later);

  Time duration = 0;
  std::optional<ImportedScenario> end;  // empty if there are only logs
  std::vector<ObservedTable> tables;    // as those of the start
  std::vector<std::string> warnings;

 private:
  void read_exports(const ImportedCluster& start, const ImportedCluster& finish);
  void read_rates(const ImportedCluster& start, const Exports& earlier, const Exports& later);
  void read_logs(const ImportedCluster& start, const std::vector<ServerLog>& logs);
};

// The number of the region that holds the key.
std::size_t region_holding(const ImportedTable& table, std::string_view key);

}  // namespace splitsim
