#include "support/files.h"

#include <fstream>
#include <stdexcept>

namespace splitsim {

std::string TestFiles::write(const std::string& name, std::string_view bytes) const {
  const std::filesystem::path path = folder_.path() / name;
  std::ofstream(path, std::ios::binary) << bytes;
  return path.string();
}

std::vector<Vector> read_vectors(const std::string& name) {
  std::ifstream file(VECTORS_FOLDER "/" + name);
  std::string line;
  std::getline(file, line);
  const std::vector<std::string> header = cut_at('\t', line);
  std::vector<Vector> vectors;
  while (std::getline(file, line)) {
    Vector vector{name + ":" + std::to_string(vectors.size() + 2)};
    const std::vector<std::string> fields = cut_at('\t', line);
    for (std::size_t i = 0; i < header.size(); ++i) vector.fields[header[i]] = fields.at(i);
    vectors.push_back(std::move(vector));
  }
  if (vectors.empty()) throw std::runtime_error("no vectors in " + name);
  return vectors;
}

std::vector<std::string> cut_at(char separator, std::string_view text) {
  std::vector<std::string> pieces(1);
  for (const char character : text) {
    if (character == separator) {
      pieces.emplace_back();
    } else {
      pieces.back() += character;
    }
  }
  return pieces;
}

}  // namespace splitsim
