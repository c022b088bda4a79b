#pragma once

#include <vector>

#include "analysis/result.h"

namespace splitsim {

// Short keys that divide the profile into about `pieces` equal parts. It is divided already at
// `starts`, which ascend from ''.
std::vector<Key> even_cuts(const DataProfile& profile, int pieces, const std::vector<Key>& starts);

}  // namespace splitsim
