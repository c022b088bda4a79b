// `hdfs dfs -ls -R` of HBase's root. All the listings under one stamp make one snapshot.
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

#include "input/exports/export_limits.h"
#include "input/exports/format.h"
#include "input/exports/listing_line.h"
#include "input/exports/store_path.h"

namespace splitsim {
namespace {

std::uint64_t file_id(std::string_view region, std::string_view hfile) {
  return 31 * region_id(region) + std::hash<std::string_view>()(hfile);
}

// A name is HFILE, a link TABLE=OWNER-HFILE, or a reference to either, which adds .PARENT.
std::optional<ListedFile> store_file(std::string_view region, std::string_view name) {
  ListedFile file{.id = file_id(region, name)};
  std::string_view owner;
  const std::size_t equals = name.rfind('=');
  if (equals != std::string_view::npos) {
    owner = before(name.substr(equals + 1), "-");
    name = after(name.substr(equals + 1), "-");
  }
  file.is_reference = holds(name, ".");
  if (file.is_reference && !is_encoded_name(after(name, "."))) return std::nullopt;
  if (file.is_reference && owner.empty()) owner = after(name, ".");
  name = before(name, ".");
  if (name.empty() || std::isxdigit(static_cast<unsigned char>(name[0])) == 0) return std::nullopt;
  if (!owner.empty()) file.target = file_id(owner, name);
  return file;
}

class Listing final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    if (line.size() < 10 || !parse_mode(line)) return false;
    finish();
    if (!snapshot_) snapshot_ = file().snapshot(SnapshotKind::kListing);
    entry_ = line;
    entry_line_ = file().line;
    last_length_ = line.size();
    longest_ = std::max(longest_, line.size());
    return true;
  }

  // A terminal may have wrapped the line, in its path if anywhere.
  void resume(std::string_view line) override {
    const bool was_full = std::exchange(last_length_, line.size()) == longest_;
    const bool continues_path = was_full && line.find_first_of(" \t$@#>") == std::string::npos &&
                                line.find_first_not_of('.') != std::string::npos;
    if (continues_path && !entry_.empty()) return file().gather(entry_, line);
    finish();
  }

  void finish() override {
    const auto entry = parse_listing_line(entry_);
    if (entry && snapshot_) read_entry(*entry, *snapshot_);
    entry_.clear();
  }

  void close() override {
    if (!snapshot_) return;
    if (files_ == 0) {
      file().report(snapshot_->origin,
                    "this listing has no HFile; list the data folder with hdfs dfs -ls -R");
    }
    file().exports.snapshots.push_back(std::move(*snapshot_));
    snapshot_.reset();
    regions_.clear();
    families_.clear();
    files_ = 0;
  }

 private:
  static bool parse_mode(std::string_view line) {
    return parse_listing_line(trim(line).substr(0, 11)).has_value();
  }

  void read_entry(const ListingLine& entry, Snapshot& snapshot) {
    const auto modified = entry.is_whole ? clock_.read(entry.day, entry.time_of_day) : std::nullopt;
    if (!modified) throw InputError(file().file.at(entry_line_), kListingCutShort);
    snapshot.newest_change = std::max(snapshot.newest_change, *modified);
    const auto path = parse_store_path(entry.path);
    if (!path || path->rest.empty()) return;
    SeenRegion* region = path->is_archived ? nullptr : &region_of(*path, snapshot);
    const std::string_view family = before(path->rest, "/");
    const std::string_view name = after(path->rest, "/");
    if (family.starts_with('.') || family.starts_with("recovered.") || holds(name, "/") ||
        entry.is_folder != name.empty())
      return;
    const int family_number = region == nullptr ? 0 : number_of(family, *region, snapshot);
    auto listed = store_file(path->region, name);
    if (!listed) return;
    if (++files_ > limits::kListedFiles) {
      throw InputError(file().origin(), fmt::format("a listing may have at most {} files",
                                                    print_count(limits::kListedFiles)));
    }
    listed->family = family_number;
    listed->bytes = entry.bytes;
    listed->modified = *modified;
    (region == nullptr ? snapshot.archived : region->listed).push_back(*listed);
    if (region != nullptr) region->bytes_step += entry.bytes_step - 1;
  }

  SeenRegion& region_of(const StorePath& path, Snapshot& snapshot) {
    const RegionId id = region_id(path.region);
    const auto [place, added] = regions_.try_emplace(id, snapshot.regions.size());
    if (added) {
      file().add(snapshot,
                 {.name = {id, table_name(path.name_space, path.table)}, .line = entry_line_});
    }
    return snapshot.regions[place->second];
  }

  int number_of(std::string_view family, const SeenRegion& region, Snapshot& snapshot) {
    const auto [place, added] = families_.try_emplace(std::string(family), families_.size());
    if (added) snapshot.families.emplace_back(family);
    if (families_.size() > limits::kListedFamilies) {
      throw InputError(file().origin(), fmt::format("a listing may name at most {} families",
                                                    print_count(limits::kListedFamilies)));
    }
    std::vector<int>& known = snapshot.families_by_table[region.name.table];
    if (std::ranges::find(known, place->second) == known.end()) known.push_back(place->second);
    return place->second;
  }

  std::optional<Snapshot> snapshot_;
  std::unordered_map<RegionId, std::size_t> regions_;
  std::unordered_map<std::string, int> families_;
  std::size_t files_ = 0;
  ClockFace clock_;
  std::string entry_;
  std::int64_t entry_line_ = 0;
  std::size_t last_length_ = 0;
  std::size_t longest_ = 0;
};

}  // namespace

std::unique_ptr<Format> listing_format(ExportFile& file) { return std::make_unique<Listing>(file); }

}  // namespace splitsim
