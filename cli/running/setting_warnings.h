#pragma once

#include <string>
#include <vector>

#include "input/scenario.h"
#include "sim/settings/setting_reader.h"

namespace splitsim {

// Whether setting_warnings() names a setting that is none of the `modelled`.
bool is_warned_of(const std::string& name, const Definition& definition,
                  const std::vector<std::string>& modelled);

// Names the settings that will not do what their author expects: those that the model leaves out
// although they bear on splitting, near misses of known names, and options that a table masks.
std::vector<std::string> setting_warnings(const Scenario& scenario,
                                          const std::vector<EffectiveSetting>& effective,
                                          const std::vector<EffectiveSetting>& modelled);

}  // namespace splitsim
