// A cluster as its exports show it, at the latest moment that they show.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "input/exports/exports.h"

namespace splitsim {

struct StoredFile {
  int family;
  double bytes;  // as HBase reports it
  Time age;
  bool is_reference;
};

struct ImportedRegion {
  KeyRange range;
  RegionId id = 0;  // 0 for one that fills a gap
  Time created = 0;
  int server = -1;
  double bytes = 0;
  std::optional<int> files;
  int references = 0;
  std::optional<Time> age;
  std::vector<StoredFile> listed;  // oldest first, if a listing gave the size
  double share = 0;                // of the table's writes
};

// Where a figure comes from. An assumption's text names the export that would replace it.
struct Basis {
  std::string text;
  bool assumed = false;
};

struct WriteInterval {
  Time from;  // since 1970
  Time to;
  double rate;
};

struct TableWrites {
  std::vector<WriteInterval> intervals;
  std::optional<double> rate;  // a second
  Basis rate_basis;
  bool is_partial = false;  // some regions had no counters
  Basis share_basis;
  std::vector<double> daily;  // for each hour, or empty
  bool appended = false;
  Basis appended_basis;

  double bytes = 0;  // of one write's cells, as serialized
  Basis bytes_basis;
  int columns = 1;
  std::optional<double> key_bytes;
  std::optional<double> observed_growth;  // stored bytes a second
  bool growth_is_clear = false;           // well above the rounding of the sizes

  double in_all_intervals() const {
    double writes = 0;
    for (const WriteInterval& interval : intervals)
      writes += interval.rate * to_seconds(interval.to - interval.from);
    return writes;
  }
};

struct ImportedTable {
  TableDescriptor descriptor;  // secrets included
  bool is_described = false;
  std::vector<ImportedRegion> regions;  // in key order, without gaps
  std::set<SnapshotKind> sized_by;
  int unsized_regions = 0;
  std::vector<Basis> compression_basis;  // for each family
  TableWrites writes;

  // Each family's share of the stored bytes.
  std::vector<double> family_shares() const;
  // Of all its families together.
  double compression_ratio() const;
  double stored_bytes_per_write() const { return writes.bytes * compression_ratio(); }
};

struct ImportedCluster {
  std::optional<Stamp> time;
  std::vector<std::string> servers;  // "host:port"
  bool knows_all_servers = false;
  std::optional<double> heap;
  std::vector<ImportedTable> tables;  // by name
  // Gaps, overlaps, contradictions and whatever was passed over.
  std::vector<std::string> findings;

  const ImportedTable* find(std::string_view table) const;
};

// Exports that name no region are an InputError that says what is missing.
ImportedCluster join_exports(const Exports& exports);

}  // namespace splitsim
