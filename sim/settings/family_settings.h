#pragma once

#include <cstdint>

#include "sim/settings/setting_reader.h"
#include "sim/settings/table_settings.h"

namespace splitsim {

// `family` must see the family's descriptor within its table's.
FamilySettings read_family_settings(const SettingReader& family, const FamilyDescriptor& descriptor,
                                    std::int64_t flush_size, bool sanity_checks);

// An attribute in bytes that takes units. -1 if it is unset and has no default.
std::int64_t read_size_attribute(const SettingReader& descriptor, const Setting& attribute);

}  // namespace splitsim
