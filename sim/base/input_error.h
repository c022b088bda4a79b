#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace splitsim {

// Where the user wrote something: a line of a file, a whole file, or a command-line option.
struct Origin {
  std::string source;
  std::int64_t line = 0;

  std::string text() const { return line > 0 ? source + ":" + std::to_string(line) : source; }
  // Without the file's folder, for results, which must be the same wherever the files are.
  std::string short_text() const {
    return line > 0 ? text().substr(source.rfind('/') + 1) : source;
  }
};

// Bad input or usage, as opposed to a failure of the program or its machine.
class InputError : public std::runtime_error {
 public:
  InputError(const Origin& origin, const std::string& cause)
      : std::runtime_error(origin.source.empty() ? cause : origin.text() + ": " + cause) {}
};

}  // namespace splitsim
