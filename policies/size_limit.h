// The pieces that HBase's size policies share.
#pragma once

#include <cstdint>
#include <string>

#include "sim/base/random.h"
#include "sim/settings/setting_reader.h"
#include "sim/settings/table_settings.h"

namespace splitsim {

// What a policy is made from. Both outlive only the call that it is passed to.
struct PolicyContext {
  const SettingReader& reader;  // sees the table's attributes
  const TableSettings& table;
  std::string chosen_by;  // the setting that names the policy, and where it stands
};

// The settings behind a table's thresholds, shared by its regions.
struct SizeLimits {
  explicit SizeLimits(const PolicyContext& context);

  // The maximum with one region's jitter.
  std::int64_t draw_maximum(Random& random) const;
  std::string explain_maximum(std::int64_t drawn) const;

  SourcedSize maximum;
  double jitter;
  std::int64_t initial;  // the first threshold of a table that is alone on its server
  std::string explain_initial;
  std::string chosen_by;
};

}  // namespace splitsim
