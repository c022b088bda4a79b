#pragma once

#include <map>
#include <memory>

#include "policies/normalizer_plan.h"
#include "sim/actor.h"

namespace splitsim {

struct TableDefinition;

struct NormalizerSettings {
  Time period;
  std::int64_t most_megabytes_a_run;                        // for each table
  std::map<const TableDefinition*, NormalizerRules> rules;  // of the definitions that take part
};

// Leaves `rules` empty.
NormalizerSettings read_normalizer_settings(const SettingReader& site);

// The Master's normalizer chore.
std::unique_ptr<Actor> make_normalizer(const NormalizerSettings& settings);

}  // namespace splitsim
