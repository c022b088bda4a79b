#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/scenario.h"
#include "workloads/replay/sorted_trace.h"

namespace splitsim {

struct TableNames {
  std::string name;
  std::vector<std::string> families;
};

// Says to which of the scenario's tables and families each row of a trace goes.
class Destinations {
 public:
  Destinations(const WorkloadSpec& workload, std::vector<TableNames> tables);

  // Whether all rows so far go to the workload's own table and family.
  bool are_all_alike(const TraceFacts& facts) const {
    return playback_.has_table && facts.tables.size() == 1 && facts.families.size() == 1;
  }
  // Gives the live rows the scenario's numbers, and drops those of tables that are not wanted.
  void assign(RowBlock& block, const TraceFacts& facts);

  std::vector<std::string> warnings() const;

 private:
  struct Family {
    std::uint8_t index;
    std::uint32_t column_mix;  // keeps its columns apart from those of the family that it joins
  };
  struct Place {
    int table;                                    // -1 for none
    std::vector<std::optional<Family>> families;  // by the trace's numbers
  };

  int find_table(const std::string& name, const TraceFacts& facts);
  Family find_family(int table, const std::string& name);

  RowShape shape_;
  Playback playback_;
  std::vector<TableNames> tables_;
  std::vector<std::optional<Place>> places_;  // by the trace's numbers
  std::string stand_in_;  // the trace's only table, where it has another name than the workload's
  std::vector<std::string> skipped_;
  std::vector<std::string> strange_families_;
};

}  // namespace splitsim
