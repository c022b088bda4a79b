#include "cli/command.h"
#include "cli/importing/imported_scenario.h"
#include "cli/program/output.h"

namespace splitsim {
namespace {

Outcome import_cluster(const Arguments& arguments) {
  if (arguments.operands().empty())
    throw InputError(
        {}, "import takes a cluster's exports, or folders of them; see splitsim import --help");
  Exports exports = read_exports(arguments.operands());
  apply_times({&exports}, arguments.all("time"));
  const ImportedScenario scenario(exports);
  print_warnings(scenario.cluster.findings);
  for (const ImportedTable& table : scenario.cluster.tables) {
    if (table.writes.rate) continue;
    print_warnings({"the write rate of " + table.descriptor.name +
                    " is unknown, so the scenario has no "
                    "writes to it; add two status 'detailed' with their times"});
    break;
  }
  print_result(scenario.toml());
  return Outcome::kDone;
}

}  // namespace

const Command kImportCommand = {
    "import",
    "FILE...",
    "Make a scenario of a cluster's exports, such as status 'detailed'. Prints TOML.",
    {kTimeOption},
    import_cluster};

}  // namespace splitsim
