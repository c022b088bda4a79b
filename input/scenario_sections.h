// The readers of a scenario's larger sections.
#pragma once

#include "input/scenario.h"

namespace splitsim {

TableSpec read_table(Section& section, const Scenario& scenario, Reading& reading);
WorkloadSpec read_workload(Section& section, const Scenario& scenario, Reading& reading);

// The index of the table that a value names.
int table_named(const Value& name, const Scenario& scenario);
// Reads `table`, `family`, `columns` and `qualifier_size`.
RowShape read_row_shape(Section& section, const Scenario& scenario);

}  // namespace splitsim
