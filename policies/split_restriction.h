// The two ways in which HBase shortens a split key, so that rows with one prefix stay together.
#pragma once

#include <string>

#include "policies/increasing.h"
#include "sim/settings/setting_reader.h"
#include "sim/split_policy.h"

namespace splitsim {

// Keeps the first bytes. Cuts nothing unless `length` is a number above 0.
SplitRestriction cut_to_length(const std::string& length);
// Keeps what comes before the first `delimiter`, if there is one.
SplitRestriction cut_at_delimiter(const std::string& delimiter);

// The restriction that a table's settings put on top of its policy.
SplitRestriction configure_split_restriction(const SettingReader& reader);

// The increasing policy with a cut of its own.
SplitPolicyFactory increasing_with_cut(const char* name, const PolicyContext& context,
                                       SplitRestriction cut);

}  // namespace splitsim
