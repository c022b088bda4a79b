// The readers of a scenario's larger sections.
#pragma once

#include <utility>

#include "input/scenario.h"

namespace splitsim {

void read_hardware(Section section, Scenario& scenario);
AnalysisSpec read_analysis(Section section, const Scenario& scenario);
AssertionSpec read_assertion(Section& section, const Scenario& scenario);
TuneSpec read_tune(Section section, const Scenario& scenario);
TableSpec read_table(Section& section, const Scenario& scenario, Reading& reading);
WorkloadSpec read_workload(Section& section, const Scenario& scenario, Reading& reading);

BulkLoadSpec read_bulk_load(Section& section, const Scenario& scenario, Reading& reading);
ActionSpec read_action(Section& section, const Scenario& scenario, Reading& reading);
// Sorts them, and checks that each server exists by its action's time.
void order_actions(Scenario& scenario);
SplitterSpec read_splitter(Section section);
FamilyDescriptor read_family(const Value& value);
std::vector<RegionSpec> read_regions(const Value& value, const TableDescriptor& table,
                                     const Scenario& scenario, Reading& reading);

// For an entry of a list, whose name only --set reads.
inline void allow_name(Section& section) { section.optional("name", "Lets `--set` address it."); }

// The index of the table or family that a value names.
int family_named(const Value& name, const TableDescriptor& table);
int table_named(const Value& name, const Scenario& scenario);
// `[low, high]`, each of which `read` turns into a number.
template <class Read>
std::pair<double, double> read_range(const Value& range, Read read) {
  const std::vector<Value> ends = range.list();
  if (ends.size() != 2 || read(ends[0]) > read(ends[1])) range.reject("expected [low, high]");
  return {read(ends[0]), read(ends[1])};
}

// Reads `table`, `family`, `columns` and `qualifier_size`.
RowShape read_row_shape(Section& section, const Scenario& scenario);

}  // namespace splitsim
