// Runs a scenario from C++, as `splitsim run` does. Bad input throws InputError, with its file,
// line and cause. Nothing is printed.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/input_error.h"
#include "splitsim/version.h"

namespace splitsim {

struct Study;

struct SimulationOptions {
  std::vector<std::string> set = {};                // each is PATH=VALUE, as for --set
  std::optional<std::int64_t> seed = std::nullopt;  // default: the scenario's
  int runs = 1;
  std::optional<int> jobs = std::nullopt;  // default: all cores
};

// The finished runs of a scenario. Copies are cheap.
class Simulation {
 public:
  explicit Simulation(const std::string& scenario_path, const SimulationOptions& options = {});

  // A figure of the cluster's summary, or of a table's, as the median over the runs. It is empty
  // for what never happened. An unknown name is an InputError.
  std::optional<double> figure(std::string_view name, std::string_view table = {}) const;
  std::vector<std::string> warnings() const;

  // What `run` prints, with and without --json.
  std::string json() const;
  std::string text() const;

 private:
  std::shared_ptr<const Study> study_;
};

}  // namespace splitsim
