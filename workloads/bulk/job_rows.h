// The real rows that a bulk load's job reads.
#pragma once

#include <string>
#include <vector>

#include "input/scenario.h"
#include "sim/storage/cell.h"
#include "workloads/stored/distribution.h"

namespace splitsim {

struct JobRows {
  struct Family {
    int index;
    DistributionRef distribution;
    Cells row;     // a mean one, of those that have cells in this family
    double share;  // those rows, of all
  };

  double rows;  // distinct keys, or the sum of their weights
  std::vector<Family> families;
};

// From the load's `keys` or its `input`. A long file is sampled by the keys' hashes.
JobRows read_job_rows(const BulkLoadSpec& spec, const TableDescriptor& table,
                      std::vector<std::string>& warnings);

}  // namespace splitsim
