#include "harness.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>

namespace splitsim {
namespace {

// Empty between inputs, when libFuzzer opens files of its own.
std::optional<std::map<std::string, std::string>> offered;

}  // namespace

InputFile offer_file(const std::string& name, std::string_view content) {
  (*offered)[name] = content;
  return {name};
}

std::string_view take_first_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(input.size(), line.size() + 1));
  return line;
}

void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "it does not hold that %s\n", what);
  std::abort();
}

}  // namespace splitsim

// NOLINTBEGIN(readability-identifier-naming): the linker and libFuzzer choose these names.
extern "C" std::FILE* __real_fopen(const char* path, const char* mode);

extern "C" std::FILE* __wrap_fopen(const char* path, const char* mode) {
  using splitsim::offered;
  // A report of a crash is written while the input is still in hand.
  if (!offered || mode[0] != 'r') return __real_fopen(path, mode);
  const auto file = offered->find(std::filesystem::path(path).filename());
  errno = ENOENT;
  return file == offered->end() ? nullptr
                                : fmemopen(file->second.data(), file->second.size(), mode);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  splitsim::offered.emplace();
  try {
    splitsim::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const splitsim::InputError&) {
    // Bad input may be refused. Any other exception is a fault.
  }
  splitsim::offered.reset();
  return 0;
}
// NOLINTEND(readability-identifier-naming)
