#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "input/exports/findings.h"
#include "input/exports/imported_cluster.h"
#include "input/exports/sightings.h"

namespace splitsim {

// Gives regions their files, from the most exact export that is not out of date.
class RegionSizes {
 public:
  RegionSizes(const Sightings& sightings, Findings& findings);

  // Adds the families that only a listing shows to a table that has no description.
  void fill(ImportedTable& table);

 private:
  struct Size {
    Sighting sighting;
    double bytes = 0;
    std::optional<int> files;
    int references = 0;
    std::vector<StoredFile> listed;
  };

  void add_families(ImportedTable& table) const;
  std::optional<Size> size_in(const Sighting& sighting, const ImportedTable& table);
  std::optional<Size> listed_size(const Sighting& sighting, const ImportedTable& table);
  std::optional<Size> best_size(const ImportedRegion& region, const ImportedTable& table);
  bool gives_way(const Size& exact, const Size& coarse, const ImportedRegion& region);

  const Sightings& sightings_;
  Findings& findings_;
  // The files that references and links stand for.
  std::unordered_map<std::uint64_t, const ListedFile*> targets_;
};

}  // namespace splitsim
