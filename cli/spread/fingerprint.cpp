#include "cli/spread/fingerprint.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <optional>
#include <utility>

#include "input/key_hash.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

std::uint64_t hash_of_file(const InputFile& file) {
  if (file.is_pipe())
    throw InputError(
        file.at(0),
        "a study that is stored or spread needs its inputs as files, and not through a pipe");
  const auto source = open_bytes(file);
  std::vector<char> block(kMegabyte);
  std::uint64_t hash = 0;
  for (std::size_t count = block.size(); count == block.size();) {
    count = source->read(block);
    hash = hash_key({block.data(), count}, hash);
  }
  return hash;
}

}  // namespace

Fingerprint fingerprint_of(const Arguments& arguments, const std::vector<InputFile>& inputs,
                           const std::deque<Trial>& trials) {
  constexpr std::array kWithoutEffectOnRuns = {
      "operand", "jobs",     "shard",  "store",      "gather",     "json", "out",
      "junit",   "baseline", "update", "any-change", "peak-hours", "site", "plugin"};
  Fingerprint parts = {{"the build of splitsim", hash_of_file({"/proc/self/exe"})}};
  for (const std::string& path : arguments.all("plugin"))
    parts.emplace_back("a plugin", hash_of_file({path}));
  for (const std::string& name : arguments.given()) {
    if (std::ranges::count(kWithoutEffectOnRuns, name) == 0)
      parts.emplace_back("the option --" + name,
                         hash_key(fmt::format("{}", fmt::join(arguments.all(name), "\n"))));
  }
  for (const InputFile& input : inputs)
    parts.emplace_back("the file " + std::filesystem::path(input.path).filename().string(),
                       hash_of_file(input));
  std::uint64_t runs = 0;
  std::uint64_t detail = arguments.has("out") ? 1 : 0;
  for (const Trial& trial : trials) {
    const TrialSpec& spec = trial.spec();
    runs = hash_key(fmt::format("{} {} {}", spec.first_seed, spec.runs, spec.is_judged), runs);
    detail = hash_key(fmt::format("{} {}", spec.whole_runs, spec.is_compared), detail);
  }
  parts.emplace_back("the command", runs);
  parts.emplace_back("whether --json or --out is given", detail);
  return parts;
}

std::optional<std::string> difference(const Fingerprint& ours, const Fingerprint& theirs) {
  if (ours == theirs) return std::nullopt;
  for (const auto& [one, other] : {std::pair(&ours, &theirs), std::pair(&theirs, &ours)}) {
    for (const auto& part : *one) {
      const bool is_derived = one == &ours && &part >= &ours.back() - 1;
      if (!is_derived && std::ranges::count(*other, part) == 0) return part.first;
    }
  }
  return "the order of its files";
}

}  // namespace splitsim
