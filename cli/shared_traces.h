#pragma once

#include <map>
#include <optional>

#include "cli/scratch.h"
#include "input/scenario.h"

namespace splitsim {

// A pipe can be read only once, so several runs or workloads need a copy of it.
class SharedTraces {
 public:
  // Points the scenario's traces at copies, which last as long as this does.
  void copy(Scenario& scenario, bool runs_again);

 private:
  std::optional<ScratchFolder> scratch_;
  std::map<std::string, std::string> copies_;
};

}  // namespace splitsim
