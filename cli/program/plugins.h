#pragma once

#include <string>

namespace splitsim {

// Adds the split policies of a shared library that was built with splitsim/plugin.h. That runs the
// library's code, so the path may come from the command line only, and never from a file.
void load_plugin(const std::string& path);

}  // namespace splitsim
