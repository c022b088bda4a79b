#include <algorithm>

#include "cli/command.h"
#include "cli/importing/calibration.h"
#include "cli/program/output.h"
#include "input/exports/exports.h"

namespace splitsim {
namespace {

Outcome calibrate_hardware(const Arguments& arguments) {
  if (arguments.operands().empty())
    throw InputError({}, "calibrate takes the logs of a cluster; see splitsim calibrate --help");
  const Exports exports = read_exports(arguments.operands());
  const std::vector<HardwareFigure> figures = calibrate(exports.logs);
  print_warnings(exports.findings);
  if (std::ranges::none_of(figures,
                           [](const auto& figure) { return figure.estimate.has_value(); })) {
    throw InputError({},
                     "finished flushes, compactions, splits or moves are missing; give the logs "
                     "of RegionServers and of the Master, at level INFO");
  }
  print_result(hardware_toml(figures));
  return Outcome::kDone;
}

}  // namespace

const Command kCalibrateCommand = {"calibrate",
                                   "LOG...",
                                   "Fit a scenario's [hardware] to a cluster's logs. Prints TOML.",
                                   {},
                                   calibrate_hardware};

}  // namespace splitsim
