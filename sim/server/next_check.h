#pragma once

#include <string>

#include "sim/server/region.h"

namespace splitsim {

struct NextCheck {
  std::string words;
  bool soon = false;  // in the normal course of things
};

// What will next look at an oversized region.
NextCheck next_check(const Region& region);

}  // namespace splitsim
