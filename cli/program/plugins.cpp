#include "cli/program/plugins.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <cstring>
#include <filesystem>
#include <string_view>

#include "input/text/byte_source.h"
#include "policies/split_policies.h"
#include "sim/base/text.h"
#include "splitsim/version.h"

namespace splitsim {
namespace {

constexpr std::size_t kMostPluginBytes = kGigabyte;
constexpr std::string_view kMark = SPLITSIM_PLUGIN_MARK;

// The dynamic loader would crash on a library that is cut short. Section headers come last.
void check_library(std::string_view bytes, const Origin& origin) {
  ElfW(Ehdr) header;
  if (!bytes.starts_with(ELFMAG) || bytes.size() < sizeof header)
    throw InputError(origin, "this is no plugin, as it is not a shared library");
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize > bytes.size())
    throw InputError(origin, "the library is cut short");
}

// Read from the file, so that no code of a library that does not fit ever runs.
void check_stamp(std::string_view bytes, const Origin& origin) {
  const std::size_t mark = bytes.find(kMark);
  std::string_view stamp = mark == std::string_view::npos ? "" : bytes.substr(mark + kMark.size());
  stamp = stamp.substr(0, stamp.find('\0'));
  if (stamp.find("(plugin interface") == std::string_view::npos)
    throw InputError(origin,
                     "this is no splitsim plugin, as its source has no SPLITSIM_PLUGIN line");
  if (stamp != SPLITSIM_PLUGIN_STAMP) {
    throw InputError(origin, fmt::format("the plugin was built for splitsim {}, and this is {}; "
                                         "build it again against this version",
                                         for_terminal(stamp.substr(0, 80)), SPLITSIM_PLUGIN_STAMP));
  }
}

}  // namespace

void load_plugin(const std::string& path) {
  const Origin origin{path};
  const InputFile file{path, {"--plugin"}};
  if (file.is_pipe()) throw InputError(origin, "a plugin must be an ordinary file");
  const std::string bytes = read_text(file, kMostPluginBytes);
  check_library(bytes, origin);
  check_stamp(bytes, origin);

  // A bare name would be looked for among the system's libraries. The plugin is never unloaded.
  void* const library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const list = library != nullptr ? dlsym(library, "kSplitsimPluginPolicies") : nullptr;
  if (list == nullptr) throw InputError(origin, fmt::format("cannot load it: {}", dlerror()));
  for (auto* entry = static_cast<const PolicyEntry* const*>(list); *entry != nullptr; ++entry)
    add_policy(**entry, origin);
}

}  // namespace splitsim
