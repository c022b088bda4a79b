#include "analysis/output/embedded.h"

namespace splitsim {

std::string_view embedded_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kFiles = {
#include "embedded_files.inc"
  };
  return kFiles.at(name);
}

std::string fill_template(std::string_view name,
                          const std::map<std::string_view, std::string>& values) {
  std::string_view rest = embedded_file(name);
  std::string text;
  for (std::size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const std::size_t close = rest.find("}}", open);
    text.append(rest.substr(0, open)).append(values.at(rest.substr(open + 2, close - open - 2)));
    rest.remove_prefix(close + 2);
  }
  return text.append(rest);
}

}  // namespace splitsim
