#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/program/scratch.h"

namespace splitsim {

// Files that last as long as a test.
class TestFiles {
 public:
  // Gives the file's path.
  std::string write(const std::string& name, std::string_view bytes) const;

 private:
  ScratchFolder folder_{std::filesystem::temp_directory_path()};
};

// One line of a file in tests/vectors.
struct Vector {
  std::string place;
  std::map<std::string, std::string> fields;

  const std::string& operator[](const std::string& name) const { return fields.at(name); }
  std::int64_t integer(const std::string& name) const { return std::stoll(fields.at(name)); }
};

// Throws if there are none.
std::vector<Vector> read_vectors(const std::string& name);

std::vector<std::string> cut_at(char separator, std::string_view text);

}  // namespace splitsim
