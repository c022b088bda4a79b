#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/importing/calibration.h"
#include "cli/program/arguments.h"
#include "input/exports/imported_cluster.h"
#include "sim/settings/version.h"

namespace splitsim {

// A cluster with all that its scenario needs, and without a secret.
struct ImportedScenario {
  explicit ImportedScenario(const Exports& exports);

  // Commented and self-contained.
  std::string toml() const;

  ImportedCluster cluster;
  Version version;
  Basis version_basis;
  Properties site;
  bool has_site;
  std::optional<std::int64_t> java;
  std::map<std::string, bool> switches;  // those that are known, such as "balancer"
  std::vector<HardwareFigure> hardware;  // empty without logs
};

inline constexpr Option kTimeOption = {
    "time", "FILE=TIME",
    "When an export was taken, such as status.txt=2027-03-01T14:00+01:00. May be repeated."};

}  // namespace splitsim
