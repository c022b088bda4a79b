#pragma once

// The file of `check --baseline`: TOML with one figure a line, for any number of scenarios.
#include <map>

#include "analysis/decisions/baseline.h"

namespace splitsim {

class BaselineFile {
 public:
  // A file that is missing is an InputError, unless it `will_be_written`.
  BaselineFile(std::string path, bool will_be_written);

  // Scenarios go by their path from the file's folder. If both the file and the command have only
  // one, they match whatever its name. Throws if there is none.
  const Baseline& find(const std::string& scenario_path, bool is_only_scenario) const;
  void put(const std::string& scenario_path, Baseline baseline);
  std::string text() const;

 private:
  std::string name_of(const std::string& scenario_path) const;

  std::string path_;
  std::map<std::string, Baseline> baselines_;
};

}  // namespace splitsim
