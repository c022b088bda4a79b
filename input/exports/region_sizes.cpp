#include "input/exports/region_sizes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <tuple>

#include "input/limits.h"

namespace splitsim {
namespace {

// By its own clock. Without a zone, the newest change shows that clock better than a stamp does.
Time time_of(const Snapshot& listing) {
  const auto& taken = listing.taken;
  const Time stamped = taken && taken->utc_offset ? taken->since_epoch + *taken->utc_offset : 0;
  return std::max(stamped, listing.newest_change);
}

// One file for each of several families, as the policy looks at each store by itself. Empty for
// one.
std::vector<StoredFile> divided_like(const std::vector<StoredFile>& listed, double bytes,
                                     bool are_references) {
  std::map<int, StoredFile> stores;
  double total = 0;
  for (const StoredFile& file : listed) {
    stores.try_emplace(file.family, StoredFile{file.family, 0, file.age, are_references})
        .first->second.bytes += file.bytes;
    total += file.bytes;
  }
  std::vector<StoredFile> files;
  if (stores.size() == 1 || bytes == 0) return files;
  for (const auto& [family, store] : stores) files.emplace_back(store).bytes *= bytes / total;
  return files;
}

}  // namespace

RegionSizes::RegionSizes(const Sightings& sightings, Findings& findings)
    : sightings_(sightings), findings_(findings) {
  const auto for_each_file = [&sightings](const auto& visit) {
    for (const Snapshot* snapshot : sightings.snapshots()) {
      std::ranges::for_each(snapshot->archived, visit);
      for (const SeenRegion& region : snapshot->regions)
        std::ranges::for_each(region.listed, visit);
    }
  };
  for_each_file([this](const ListedFile& file) {
    if (file.target != 0) targets_.emplace(file.target, nullptr);
  });
  for_each_file([this](const ListedFile& file) {
    if (const auto found = targets_.find(file.id); found != targets_.end()) found->second = &file;
  });
}

void RegionSizes::add_families(ImportedTable& table) const {
  auto& families = table.descriptor.families;
  std::set<std::string> names;
  for (const Snapshot* snapshot : sightings_.snapshots()) {
    const auto found = snapshot->families_by_table.find(table.descriptor.name);
    if (found == snapshot->families_by_table.end()) continue;
    for (const int family : found->second) names.insert(snapshot->families[family]);
  }
  for (const std::string& name : names) families.push_back({name});
  if (families.empty()) families.push_back({"d"});
}

std::optional<RegionSizes::Size> RegionSizes::listed_size(const Sighting& sighting,
                                                          const ImportedTable& table) {
  const auto& families = table.descriptor.families;
  std::vector<ListedFile> files = sighting.region->listed;
  std::ranges::sort(files, {}, &ListedFile::id);
  files.erase(std::ranges::unique(files, {}, &ListedFile::id).begin(), files.end());
  Size size{sighting};
  for (const ListedFile& file : files) {
    const ListedFile* content = file.target == 0 ? &file : targets_.at(file.target);
    const std::string& name = sighting.snapshot->families[file.family];
    const auto family = std::ranges::find(families, name, &FamilyDescriptor::name);
    if (content == nullptr) {
      findings_.add("gap", [&] {
        return sighting.origin().text() +
               ": a reference or link of this region points to a file "
               "that the listing lacks; list the folders data and archive whole";
      });
      return std::nullopt;
    }
    if (family == families.end()) {
      findings_.add("contradiction", [&] {
        return fmt::format("{}: describe has no family {} in {}; a file of it is left out",
                           sighting.origin().text(), in_quotes(name), table.descriptor.name);
      });
    } else if (content->bytes > 0) {
      const Time age = time_of(*sighting.snapshot) - content->modified;
      size.listed.push_back({static_cast<int>(family - families.begin()), content->bytes,
                             std::clamp<Time>(age, 0, limits::kDuration), file.is_reference});
      size.bytes += content->bytes;
      size.references += file.is_reference ? 1 : 0;
    }
  }
  // A listing's times are whole minutes. Within one, the larger file is likelier the older.
  std::ranges::sort(size.listed, std::greater(), [](const StoredFile& file) {
    return std::tie(file.age, file.is_reference, file.bytes);
  });
  size.files = static_cast<int>(size.listed.size());
  return size;
}

std::optional<RegionSizes::Size> RegionSizes::size_in(const Sighting& sighting,
                                                      const ImportedTable& table) {
  if (sighting.snapshot->kind == SnapshotKind::kListing) return listed_size(sighting, table);
  const SeenRegion& seen = *sighting.region;
  if (!seen.bytes) return std::nullopt;
  // Before 2.4, files of under a megabyte show as 0.
  const bool hidden = *seen.bytes == 0 && seen.files > 0;
  return Size{sighting, hidden ? seen.bytes_step / 2 : *seen.bytes, seen.files,
              seen.references.value_or(0)};
}

bool RegionSizes::gives_way(const Size& exact, const Size& coarse, const ImportedRegion& region) {
  const Snapshot& one = *exact.sighting.snapshot;
  const Snapshot& other = *coarse.sighting.snapshot;
  const double rounding =
      exact.sighting.region->bytes_step +
      coarse.sighting.region->bytes_step * coarse.sighting.region->stores.value_or(1);
  const double difference = std::abs(exact.bytes - coarse.bytes);
  if (difference <= rounding) return false;
  if (one.taken && other.taken) {
    if (!may_be_simultaneous(one, other)) return one.taken->since_epoch < other.taken->since_epoch;
    // A compaction's inputs stay in the folder for up to two minutes. A flush in between adds only
    // one file, of about the memstore's size.
    const double flushed = 2 * (coarse.sighting.region->memstore_bytes.value_or(0) + rounding);
    if (one.kind == SnapshotKind::kListing && coarse.files && exact.files > coarse.files)
      return exact.files > *coarse.files + 1 || difference > flushed;
  }
  if (difference > rounding + exact.bytes / 10) {
    findings_.add("contradiction", [&] {
      return fmt::format("{} {} has {} by {} and {} by {}; the first is used",
                         coarse.sighting.region->name.table, print_range(region.range),
                         print_bytes(exact.bytes), exact.sighting.origin().text(),
                         print_bytes(coarse.bytes), coarse.sighting.origin().text());
    });
  }
  return false;
}

std::optional<RegionSizes::Size> RegionSizes::best_size(const ImportedRegion& region,
                                                        const ImportedTable& table) {
  std::map<SnapshotKind, Sighting, std::greater<>> latest;
  for (const Sighting& sighting : sightings_.of(region.id)) {
    if (sighting.region->bytes || sighting.snapshot->kind == SnapshotKind::kListing)
      latest[sighting.snapshot->kind] = sighting;
  }
  std::optional<Size> best;
  for (const auto& [kind, sighting] : latest) {
    auto size = size_in(sighting, table);
    if (!size || (best && !gives_way(*best, *size, region))) continue;
    if (best) size->listed = divided_like(best->listed, size->bytes, size->references > 0);
    best = std::move(size);
  }
  return best;
}

void RegionSizes::fill(ImportedTable& table) {
  if (!table.is_described) add_families(table);
  for (ImportedRegion& region : table.regions) {
    auto size = best_size(region, table);
    if (!size) {
      ++table.unsized_regions;
      continue;
    }
    table.sized_by.insert(size->sighting.snapshot->kind);
    region.bytes = size->bytes;
    region.files = size->files;
    region.references = std::min(size->references, size->files.value_or(1));
    region.listed = std::move(size->listed);
    if (const auto age = size->sighting.region->oldest_file_age)
      region.age = std::min(*age, limits::kDuration);
  }
}

}  // namespace splitsim
