#pragma once

#include <map>
#include <vector>

#include "analysis/figures.h"
#include "analysis/lineage.h"

namespace splitsim {

// Works out the facts of any table and period from the record of a run, which it refers to.
class Review {
 public:
  // `run` must have its events. It needs its other records only by the time facts are asked for.
  explicit Review(const RunResult& run);

  const Lineage& lineage() const { return lineage_; }
  const std::vector<SplitRecord>& splits() const { return splits_; }

  // `table` is -1 for the cluster. Each end of the period must be that of the run, or have a
  // checkpoint.
  Facts facts(int table, Period period = {}) const;
  std::vector<Storm> storms(const Facts& facts) const;

 private:
  void add_standing(Facts& facts, int table) const;
  void add_splits(Facts& facts, int table) const;
  void add_heat(Facts& facts, int table) const;

  struct Scope {
    std::vector<const Event*> events;
    std::vector<const SplitRecord*> splits;
  };

  const RunResult& run_;
  Lineage lineage_;
  std::vector<SplitRecord> splits_;
  std::map<int, Scope> scopes_;
};

}  // namespace splitsim
