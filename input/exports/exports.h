// What a cluster's exports say, file by file, before anything is joined.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/exports/region_name.h"
#include "input/exports/server_log.h"
#include "input/text/byte_source.h"
#include "sim/settings/descriptor.h"

namespace splitsim {

// When an export was taken.
struct Stamp {
  Time since_epoch = 0;
  std::optional<Time> utc_offset;  // of the cluster's clocks
  bool lacks_zone = false;         // and so was read as UTC
};

// A date with a time of day, or seconds or milliseconds since 1970.
std::optional<Stamp> parse_stamp(std::string_view text);

struct ListedFile {
  int family;  // in the snapshot's list
  double bytes;
  Time modified;         // by the clock's face
  std::uint64_t id;      // of its name and its region
  std::uint64_t target;  // the file that a reference or link stands for, or 0
  bool is_reference;
};

// What one export says of one region. Each kind leaves most of it empty.
struct SeenRegion {
  RegionName name;  // only `id` and `table` unless the snapshot has keys
  std::optional<Key> end;
  bool is_dead = false;  // a split parent
  ServerName server;

  std::optional<double> bytes;
  double bytes_step = 1;  // what `bytes` was rounded to
  std::optional<double> uncompressed_bytes;
  std::optional<double> memstore_bytes;
  std::optional<double> writes;  // since it opened; list_regions adds the reads
  std::optional<int> stores;
  std::optional<int> files;
  std::optional<int> references;
  std::optional<Time> oldest_file_age;
  std::vector<ListedFile> listed;
  std::int64_t line = 0;
};

// In order of how exactly they give sizes.
enum class SnapshotKind : std::uint8_t { kMeta, kListRegions, kStatus, kJmx, kListing };

std::string_view name_of(SnapshotKind kind);

// Some or all of the regions at one moment.
struct Snapshot {
  SnapshotKind kind;
  Origin origin;
  std::optional<Stamp> taken;
  std::vector<SeenRegion> regions;
  std::vector<ServerName> servers;
  std::optional<double> heap;

  // Only of a listing.
  std::vector<std::string> families;
  std::map<std::string, std::vector<int>> families_by_table;
  std::vector<ListedFile> archived;
  Time newest_change = 0;

  bool has_keys() const { return kind <= SnapshotKind::kStatus; }
};

struct SeenSettings {
  Origin origin;
  Properties values;  // secrets included
  // By name, the resource that set it. Only /conf says.
  std::map<std::string, std::string, std::less<>> resources;
};

struct SeenTable {
  TableDescriptor descriptor;  // secrets included
  Origin origin;
  std::optional<Stamp> taken;
};

struct SeenHFile {
  std::string table;
  std::string family;
  double bytes = 0;
  double cells = 0;
  double cell_bytes = 0;  // the mean, as serialized
  std::optional<double> row_bytes;
};

// A small thing that several exports may say differently. The latest counts.
struct Fact {
  std::string value;
  int weight = 0;  // decides before the time does
  Time time = 0;
};

struct Exports {
  std::vector<std::string> files;
  std::vector<Snapshot> snapshots;
  std::vector<SeenSettings> settings;
  std::vector<SeenTable> tables;
  std::vector<SeenHFile> hfiles;
  std::vector<ServerLog> logs;
  std::map<std::string, Stamp> times;  // by path, from tables of times
  // "version", "java", the switches such as "balancer", and "disabled TABLE".
  std::map<std::string, Fact, std::less<>> facts;
  std::vector<std::string> findings;
  std::size_t regions_seen = 0;

  void learn(const std::string& name, Fact fact);
  std::optional<std::string> fact(std::string_view name) const;
};

// Adds whatever the file holds, which may be the outputs of several commands. A file that holds
// none gives a finding. No message quotes the file, as it may hold secrets.
void read_export(const InputFile& file, Exports& exports);

// Reads files and the files in folders, in an order that does not depend on that of `paths`.
Exports read_exports(const std::vector<std::string>& paths);

// Tables of times beat the files' own stamps, and `options`, texts FILE=TIME, beat both.
void apply_times(const std::vector<Exports*>& all, const std::vector<std::string>& options);

}  // namespace splitsim
