#pragma once

#include <deque>

#include "cli/trial.h"

namespace splitsim {

// Makes the runs of trials, on up to `jobs` cores, and shows progress on a terminal.
class Runner {
 public:
  explicit Runner(int jobs) : jobs_(jobs) {}

  void run(std::deque<Trial>& trials) const;

 private:
  int jobs_;
};

}  // namespace splitsim
