#include "input/exports/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <tuple>

#include "input/exports/export_limits.h"
#include "input/text/date.h"

namespace splitsim {
namespace {

namespace fs = std::filesystem;

std::string identity_of(const std::string& path) {
  std::error_code error;
  const fs::path whole = fs::weakly_canonical(path, error);
  return error ? path : whole.string();
}

std::vector<std::string> files_in(const std::vector<std::string>& paths) {
  std::map<std::string, std::string> by_identity;
  const auto add = [&by_identity](const std::string& path) {
    by_identity.emplace(identity_of(path), path);
    if (by_identity.size() > limits::kExportFiles)
      throw InputError({path}, fmt::format("there may be at most {} files of exports",
                                           print_count(limits::kExportFiles)));
  };
  for (const std::string& path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      add(path);
      continue;
    }
    for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
         entry.increment(error)) {
      std::error_code ignored;
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file(ignored)) {
        add(entry->path().string());
      }
    }
    if (error) throw InputError({path}, "cannot read this folder: " + error.message());
  }
  std::vector<std::string> files;
  files.reserve(by_identity.size());
  for (const auto& [identity, path] : by_identity) files.push_back(path);
  return files;
}

// A name fits the file at that path, or else the only file of that name, packed or not.
class FileFinder {
 public:
  explicit FileFinder(const std::vector<std::string>& files) {
    for (const std::string& file : files) {
      by_path_.emplace(identity_of(file), file);
      const fs::path name = fs::path(file).filename();
      by_name_.emplace(name.string(), file);
      if (name.extension() == ".gz" || name.extension() == ".zst")
        by_name_.emplace(name.stem().string(), file);
    }
  }

  std::optional<std::string> find(const std::string& path) const {
    if (const auto found = by_path_.find(identity_of(path)); found != by_path_.end())
      return found->second;
    const std::string name = fs::path(path).filename().string();
    std::error_code ignored;
    if (by_name_.count(name) != 1 || fs::exists(path, ignored)) return std::nullopt;
    return by_name_.find(name)->second;
  }

 private:
  std::map<std::string, std::string> by_path_;
  std::multimap<std::string, std::string> by_name_;
};

}  // namespace

std::optional<Stamp> parse_stamp(std::string_view text) {
  constexpr double kEarliest = 1e9;  // 2001, in seconds
  text = trim(text);
  if (const auto number = to_number(text)) {
    const double seconds = *number >= 1000 * kEarliest ? *number / 1000 : *number;
    if (seconds < kEarliest || seconds > 10 * kEarliest) return std::nullopt;
    return Stamp{from_seconds(seconds)};
  }
  if (text.find(':') == std::string_view::npos) return std::nullopt;
  const auto date = DateParser(DateOrder::kUnknown, 0).parse(text);
  if (!date || date->ambiguous || to_seconds(date->since_epoch) < kEarliest) return std::nullopt;
  const auto elsewhere = DateParser(DateOrder::kUnknown, kHour).parse(text);
  if (elsewhere && elsewhere->since_epoch != date->since_epoch)
    return Stamp{date->since_epoch, 0, true};
  return Stamp{date->since_epoch, date->utc_offset};
}

std::string_view name_of(SnapshotKind kind) {
  constexpr std::array<std::string_view, 5> kNames = {
      "scan 'hbase:meta'", "list_regions", "status 'detailed'", "/jmx", "hdfs dfs -ls -R"};
  return kNames.at(static_cast<std::size_t>(kind));
}

void Exports::learn(const std::string& name, Fact fact) {
  const auto [place, added] = facts.try_emplace(name, fact);
  if (!added &&
      std::tie(fact.weight, fact.time) >= std::tie(place->second.weight, place->second.time))
    place->second = std::move(fact);
}

std::optional<std::string> Exports::fact(std::string_view name) const {
  const auto found = facts.find(name);
  return found == facts.end() ? std::nullopt : std::optional(found->second.value);
}

Exports read_exports(const std::vector<std::string>& paths) {
  Exports exports{.files = files_in(paths)};
  for (const std::string& file : exports.files) read_export({file}, exports);
  return exports;
}

void apply_times(const std::vector<Exports*>& all, const std::vector<std::string>& options) {
  std::vector<std::string> files;
  for (const Exports* exports : all)
    files.insert(files.end(), exports->files.begin(), exports->files.end());
  const FileFinder finder(files);
  std::map<std::string, Stamp> stamps;
  for (const Exports* exports : all) {
    for (const auto& [path, stamp] : exports->times) {
      if (const auto file = finder.find(path)) stamps[*file] = stamp;
    }
  }
  for (const std::string& option : options) {
    const Origin origin{"--time " + option};
    const std::size_t equals = option.rfind('=');
    const auto stamp =
        equals == std::string::npos ? std::nullopt : parse_stamp(option.substr(equals + 1));
    if (!stamp)
      throw InputError(origin, "expected FILE=TIME, such as status.txt=2027-03-01T14:00Z");
    const auto file = finder.find(option.substr(0, equals));
    if (!file) throw InputError(origin, "this names none of the exports, or several");
    stamps[*file] = *stamp;
  }
  for (Exports* exports : all) {
    for (Snapshot& snapshot : exports->snapshots) {
      if (const auto found = stamps.find(snapshot.origin.source); found != stamps.end())
        snapshot.taken = found->second;
    }
  }
}

}  // namespace splitsim
