#pragma once

#include <string_view>

#include "sim/base/input_error.h"

namespace splitsim {

// toml++ limits the nesting of brackets, but overflows its stack on a key with enough dots. Throws
// an InputError for such a key, at `start` or as many lines after it if that has a line.
void limit_dotted_keys(std::string_view toml, Origin start);

}  // namespace splitsim
