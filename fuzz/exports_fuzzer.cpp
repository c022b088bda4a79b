// A cluster's exports. Whatever imports must give a scenario that the model takes.
#include <string>

#include "cli/importing/imported_scenario.h"
#include "cli/running/model.h"
#include "harness.h"

namespace splitsim {

void fuzz(std::string_view input) {
  Exports exports;
  read_export(offer_file("file", input), exports);
  hardware_toml(calibrate(exports.logs));
  const std::string toml = ImportedScenario(exports).toml();
  try {
    const Model model(parse_scenario(toml, "s.toml", {}));
  } catch (const InputError& error) {
    require(false, error.what());
  }
}

}  // namespace splitsim
