#pragma once

#include <map>
#include <string>
#include <string_view>

namespace splitsim {

// A file of analysis/output/templates, or of the chart library, as it was at build time.
std::string_view embedded_file(std::string_view name);

// The file with each {{name}} replaced. What is put in is not looked at again.
std::string fill_template(std::string_view name,
                          const std::map<std::string_view, std::string>& values);

}  // namespace splitsim
