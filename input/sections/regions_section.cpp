#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "input/limits.h"
#include "input/sections/scenario_sections.h"
#include "input/text/named_columns.h"
#include "input/text/quantity.h"
#include "input/text/words.h"

namespace splitsim {
namespace {

int read_server(const Value& server, const Scenario& scenario, Reading& reading) {
  if (to_integer(server.text())) return static_cast<int>(server.integer(0, scenario.servers - 1));
  const int index =
      reading.server_names.try_emplace(server.text(), reading.server_names.size()).first->second;
  if (index >= scenario.servers)
    server.reject(
        fmt::format("the regions name more servers than the cluster's {}", scenario.servers));
  return index;
}

FileGroup read_file(Section section, const TableDescriptor& table) {
  FileGroup file{
      .bytes =
          section
              .required("bytes",
                        "As HBase reports it, so a reference's is that of the whole parent file.")
              .size(0),
      .count = 1};
  if (const auto age =
          section.optional("age", "Since it was written. Default: drawn as in a steady state."))
    file.age = age->duration();
  file.references =
      section.value("reference", "false", "Whether it is a reference.").flag() ? 1 : 0;
  if (const auto family = section.optional("family", "Default: the table's first."))
    file.family = family_named(*family, table);
  section.finish();
  return file;
}

// { FAMILY = "BYTES [AGE] [ref], ..." }, which keeps a million files quick to read.
std::vector<FileGroup> read_files_by_family(const Value& files, const TableDescriptor& table,
                                            Reading& reading) {
  std::vector<FileGroup> groups;
  for (const auto& [name, list] : files.properties()) {
    const int family =
        family_named({{.kind = Node::Kind::kText, .text = name, .origin = list.origin},
                      "table.regions.files",
                      reading},
                     table);
    for (std::string_view rest = trim(list.value); !rest.empty(); rest = after(rest, ",")) {
      std::string_view words = before(rest, ",");
      const auto bytes = parse_size(take_word(words));
      words = trim(words);
      const bool is_reference = words.ends_with("ref");
      if (is_reference) words.remove_suffix(3);
      const auto age = words.empty() ? std::nullopt : parse_duration(words);
      if (!bytes || *bytes < 0 || *bytes > 0x1p62 ||
          (!words.empty() && (age < 0 || age > limits::kDuration))) {
        throw InputError(list.origin,
                         "expected files such as \"9GB 2d ref, 120MB 5min\", and found " +
                             in_quotes(trim(before(rest, ","))));
      }
      groups.push_back({family, *bytes, 1, is_reference ? 1 : 0, age});
    }
  }
  return groups;
}

int read_references(const Value& references, int files) {
  const std::string word = lower_case(references.text());
  if (word == "true" || word == "yes") return std::max(1, files);
  return word == "false" || word == "no"
             ? 0
             : static_cast<int>(references.integer(0, files > 0 ? files : limits::kFilesInStore));
}

// Empty for a region of another table.
std::optional<RegionSpec> read_region(Section section, const TableDescriptor& table,
                                      const Scenario& scenario, Reading& reading) {
  const auto table_name = section.optional("table", "Rows of other tables are passed over.");
  if (table_name && table_name->text() != table.name) return std::nullopt;
  RegionSpec region{
      .range = {section
                    .required("start_key",
                              "The first region's is empty. Rows with the same start key add up.")
                    .key(),
                ""},
      .origin = section.origin()};
  if (const auto end =
          section.optional("end_key", "If given, it must be the next region's start key."))
    region.range.end = end->key();
  if (const auto server =
          section.optional("server", "A number from 0, or a name. Default: dealt evenly."))
    region.server = read_server(*server, scenario, reading);
  const auto bytes = section.optional("bytes", "Of all its files, as HBase reports them.");
  const auto files =
      section.optional("files",
                       "How many there are; or, in place of `bytes`, a list of them "
                       "as below, or in short `{ FAMILY = \"BYTES [AGE] [ref], ...\" }`. "
                       "Default: as in a steady state.");
  const auto references =
      section.optional("references", "How many of them are references, or true for all.");
  const auto age = section.optional("age", "Of the oldest.");
  const auto family =
      section.optional("family", "The family that has them. Default: the table's first.");
  if (const auto share = section.optional(
          "share",
          "Its weight for workloads that `follow` the regions. Default: the same for all.")) {
    region.share = parse_share(share->text());
    if (!region.share || *region.share < 0 || *region.share > 1e18)
      share->reject("expected a number from 0 up, or a percentage");
  }
  section.finish();

  if (files && bytes && (files->is_list() || files->is_table()))
    bytes->reject("with a list of files, each has its own bytes");
  if (files && files->is_table()) {
    region.files = read_files_by_family(*files, table, reading);
    return region;
  }
  if (files && files->is_list()) {
    for (const Value& file : files->list())
      region.files.push_back(read_file(file.section(), table));
    return region;
  }
  FileGroup group{.family = family ? family_named(*family, table) : 0,
                  .bytes = bytes ? bytes->size(0) : 0,
                  .count = files ? static_cast<int>(files->integer(0, limits::kFilesInStore)) : 0};
  if (references) group.references = read_references(*references, group.count);
  if (age) group.age = age->duration();
  if (group.bytes > 0) region.files.push_back(group);
  return region;
}

std::vector<Value> rows_of(const Value& regions, Reading& reading) {
  if (regions.is_list()) return regions.list();
  std::vector<Value> rows;
  for (Node& row : read_named_columns(
           regions.file(), {{"start_key", {"start", "startrow"}},
                            {"end_key", {"end", "endrow"}},
                            {"table", {}},
                            {"server", {"server_name", "host"}},
                            {"bytes", {"size", "store_file_bytes"}},
                            {"files", {"file_count"}},
                            {"references", {"reference", "has_references", "reference_files"}},
                            {"age", {}},
                            {"family", {}},
                            {"share", {"write_requests", "writes"}}})) {
    rows.emplace_back(std::move(row), "table.regions", reading);
  }
  return rows;
}

void add_up(RegionSpec& region, const RegionSpec& more) {
  if (more.server >= 0 && region.server >= 0 && more.server != region.server)
    throw InputError(more.origin, "an earlier row has this start key on another server");
  if (more.share && region.share && more.share != region.share)
    throw InputError(more.origin, "an earlier row has this start key with another share");
  region.server = std::max(region.server, more.server);
  region.share = region.share ? region.share : more.share;
  region.files.insert(region.files.end(), more.files.begin(), more.files.end());
}

// Several rows for one family are its files, one each. Gives the files whose number is known.
std::int64_t count_files(RegionSpec& region) {
  std::map<int, int> rows_by_family;
  for (const FileGroup& group : region.files) ++rows_by_family[group.family];
  std::int64_t files = 0;
  for (FileGroup& group : region.files) {
    if (group.count == 0 && rows_by_family[group.family] > 1) group.count = 1;
    files += group.count;
  }
  return files;
}

}  // namespace

std::vector<RegionSpec> read_regions(const Value& value, const TableDescriptor& table,
                                     const Scenario& scenario, Reading& reading) {
  std::vector<RegionSpec> rows;
  for (const Value& row : rows_of(value, reading)) {
    if (auto region = read_region(row.section(), table, scenario, reading))
      rows.push_back(std::move(*region));
  }
  if (rows.empty()) value.reject("there is no region of the table " + in_quotes(table.name));
  std::ranges::stable_sort(
      rows, {}, [](const RegionSpec& region) -> const Key& { return region.range.start; });
  if (!rows[0].range.start.empty())
    throw InputError(rows[0].origin, "the first region is missing: its start key is empty");

  std::vector<RegionSpec> regions;
  for (RegionSpec& row : rows) {
    if (!regions.empty() && regions.back().range.start == row.range.start) {
      add_up(regions.back(), row);
      continue;
    }
    if (!regions.empty()) {
      Key& end = regions.back().range.end;
      if (!end.empty() && end != row.range.start) {
        throw InputError(regions.back().origin,
                         fmt::format("this region ends at '{}', but the next starts at '{}'",
                                     print_key(end), print_key(row.range.start)));
      }
      end = row.range.start;
    }
    regions.push_back(std::move(row));
  }
  if (!regions.back().range.end.empty())
    throw InputError(regions.back().origin, "the last region is missing: its end key is empty");
  std::int64_t files = 0;
  for (RegionSpec& region : regions) files += count_files(region);
  if (files > limits::kStoreFiles)
    value.reject(fmt::format("a table may start with at most {} store files",
                             print_count(limits::kStoreFiles)));
  return regions;
}

}  // namespace splitsim
