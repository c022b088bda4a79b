#pragma once

#include <map>
#include <memory>
#include <optional>

#include "cli/program/scratch.h"
#include "input/scenario.h"

namespace splitsim {

// What several runs or workloads read: a trace is parsed once for all, and a pipe, which can be
// read only once, is copied.
class SharedTraces {
 public:
  // Points the scenario's traces and files of keys at copies, which last as long as this does.
  void copy(Scenario& scenario, bool runs_again);

 private:
  std::string new_path();
  void copy_pipe(InputFile& file);
  void share_parse(TraceSpec& trace);

  std::optional<ScratchFolder> scratch_;
  std::map<std::string, std::string> copies_;
  std::map<std::string, std::shared_ptr<TraceCache>> caches_;
};

}  // namespace splitsim
