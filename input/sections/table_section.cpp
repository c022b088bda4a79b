#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "input/key_file.h"
#include "input/limits.h"
#include "input/sections/scenario_sections.h"
#include "input/sections/trace_section.h"
#include "input/text/quantity.h"
#include "sim/settings/descriptor_values.h"

namespace splitsim {
namespace {

// A scenario key that stands for a descriptor's value. The command line beats the file.
void define(Properties& properties, const std::string& name, const Value& key, std::string value) {
  const auto [place, added] = properties.try_emplace(name, Definition{value, key.origin()});
  if (added || (place->second.origin.line == 0 && key.origin().line > 0)) return;
  if (key.origin().line > 0) key.reject("the attribute " + name + " sets the same");
  place->second = {std::move(value), key.origin()};
}

std::string ttl_seconds(const Value& ttl) {
  if (lower_case(ttl.text()) == "forever") return "FOREVER";
  const Time time = parse_duration(ttl.text()).value_or(0);
  if (time < kSecond || time % kSecond != 0 || time / kSecond > kTtlForever)
    ttl.reject(R"(expected whole seconds, a time such as "90d", or "forever")");
  return std::to_string(time / kSecond);
}

std::vector<FamilyDescriptor> read_families(const Value& list) {
  std::vector<FamilyDescriptor> families;
  for (const Value& item : list.list()) {
    FamilyDescriptor family = read_family(item);
    if (family.name.empty() || family.name.size() > limits::kFamilyNameBytes)
      throw InputError(item.origin(), fmt::format("a family's name needs 1 to {} bytes",
                                                  limits::kFamilyNameBytes));
    if (std::ranges::count(families, family.name, &FamilyDescriptor::name) > 0)
      throw InputError(item.origin(), "there are two families " + in_quotes(family.name));
    families.push_back(std::move(family));
    if (families.size() > limits::kFamilies)
      list.reject(fmt::format("a table may have at most {} families", limits::kFamilies));
  }
  if (families.empty()) list.reject("HBase refuses a table without families");
  return families;
}

PresplitSpec read_presplit(Section section) {
  PresplitSpec presplit{
      .algorithm =
          section
              .required("algorithm",
                        "`hex`, `decimal` or `uniform` as in HBase's RegionSplitter, "
                        "`range` as in `createTable(start, end, n)`, `base64` or `quantile`.")
              .text(),
      .regions = static_cast<int>(
          section.required("regions", "How many regions to make.").integer(1, limits::kRegions)),
      .origin = section.origin()};
  if (const auto first = section.optional("first", "The lowest key. `range` needs it."))
    presplit.first = first->key();
  if (const auto last = section.optional("last", "The highest key. `range` needs it."))
    presplit.last = last->key();
  const auto keys = section.optional("keys",
                                     "A sample of real keys, one a line, with or without a tab and "
                                     "a weight. `quantile` needs it.");
  presplit.escaped = section.value("escaped", "false", "That file uses `\\xHH`.").flag();
  presplit.salt = read_salt(section, "Salt those keys, as a workload does.");
  section.finish();
  if (keys && (lower_case(presplit.algorithm) != "quantile" || presplit.first || presplit.last))
    keys->reject("this is for the quantile algorithm, which takes no first and last");
  if (keys) presplit.keys = keys->file();
  return presplit;
}

// Regions without a share get none, unless none has one.
void complete_shares(std::vector<RegionSpec>& regions) {
  const bool any =
      std::ranges::any_of(regions, [](const RegionSpec& region) { return region.share > 0.0; });
  for (RegionSpec& region : regions) region.share = any ? region.share.value_or(0) : 1;
}

// The managed policy leaves all splitting to a splitter, as HBase refuses one under any other way
// of turning splits off.
void read_policy(const std::optional<Value>& policy, const std::optional<Value>& managed,
                 TableSpec& table) {
  const bool left_to_splitter = policy && lower_case(policy->text()) == "managed";
  Properties& attributes = table.descriptor.attributes;
  if (policy)
    define(attributes, "SPLIT_POLICY", *policy, left_to_splitter ? "constant" : policy->text());
  if (left_to_splitter)
    attributes["MAX_FILESIZE"] = {std::to_string(kMaximumOutOfReach), policy->origin()};
  if (managed && managed->is_table()) table.splitter = read_splitter(managed->section());
  table.shares_splitter = !table.splitter && (managed ? managed->flag() : left_to_splitter);
}

int initial_regions(const TableSpec& table) {
  if (!table.regions.empty()) return static_cast<int>(table.regions.size());
  return table.presplit ? table.presplit->regions : static_cast<int>(table.split_keys.size()) + 1;
}

void check_name(const Value& name, const Scenario& scenario, Reading& reading) {
  const std::string text = name.text();
  if (text.empty() || text.starts_with("hbase:"))
    name.reject("a table needs a name outside HBase's own namespace");
  for (const TableSpec& other : scenario.tables) {
    if (other.descriptor.name == text) name.reject("there are two tables of this name");
  }
  const auto legal = [](char letter) {
    return letter < 0 || std::isalnum(letter) != 0 ||
           std::string_view("_-.:").find(letter) != std::string_view::npos;
  };
  if (!std::ranges::all_of(text, legal))
    reading.warnings.push_back(name.origin().short_text() + ": HBase would refuse the table name " +
                               in_quotes(text));
}

}  // namespace

FamilyDescriptor read_family(const Value& value) {
  if (!value.is_table()) return {.name = value.text()};
  Section section = value.section();
  FamilyDescriptor family{.name =
                              section.required("name", "Its bytes are part of every cell.").text()};
  const auto versions = section.optional("versions", "Sets `VERSIONS`.");
  const auto min_versions = section.optional("min_versions", "Sets `MIN_VERSIONS`.");
  const auto ttl =
      section.optional("ttl", R"(Sets `TTL`: a time such as `"90d"`, or `"forever"`.)");
  if (const auto ratio =
          section.optional("compression_ratio",
                           "Stored over raw bytes, after encoding and compression. Default: 1."))
    family.compression_ratio = ratio->number(0.001, 2);
  if (const auto attributes = section.optional(
          "attributes", "The family descriptor's values, and HBase settings for this family.")) {
    family.values = attributes->properties();
  }
  section.finish();
  if (versions) define(family.values, "VERSIONS", *versions, versions->text());
  if (min_versions) define(family.values, "MIN_VERSIONS", *min_versions, min_versions->text());
  if (ttl) define(family.values, "TTL", *ttl, ttl_seconds(*ttl));
  return family;
}

TableSpec read_table(Section& section, const Scenario& scenario, Reading& reading) {
  const Value name = section.required("name", "The table's name.");
  const auto policy =
      section.optional("policy",
                       "The split policy, by its short name or HBase's class name, or `managed` to "
                       "leave all splits to a splitter. Default: the site's.");
  const auto managed = section.optional("managed",
                                        "A splitter of its own, with the keys of `managed` below; "
                                        "or true, to share the one that `[managed]` sets up.");
  const Value families =
      section.value("families", "d", "A list of families: names, or tables with the keys below.");
  const auto attributes = section.optional(
      "attributes", "The table descriptor's values, and HBase settings for this table.");
  const auto splits = section.optional("splits", "A list of split keys to start from.");
  const auto splits_file = section.optional(
      "splits_file", "The same in a file, one key a line, as the shell's `SPLITS_FILE`.");
  const auto presplit = section.optional("presplit", "Computes the split keys; see below.");
  const auto existing =
      section.optional("regions",
                       "Or the regions of a table that is running: a list with the keys below, or "
                       "a CSV or TSV file with them as columns.");
  section.finish();

  check_name(name, scenario, reading);
  TableSpec table{.descriptor = {name.text(), attributes ? attributes->properties() : Properties(),
                                 read_families(families)},
                  .origin = section.origin()};
  read_policy(policy, managed, table);

  // A way that is given on the command line replaces the file's.
  std::vector<const std::optional<Value>*> ways = {&splits, &splits_file, &presplit, &existing};
  std::erase_if(ways, [](const auto* way) { return !way->has_value(); });
  const auto in_file = [](const auto* way) { return (*way)->origin().line > 0; };
  if (!std::ranges::all_of(ways, in_file)) std::erase_if(ways, in_file);
  if (ways.size() > 1)
    (*ways[1])->reject("give only one of splits, splits_file, presplit and regions");
  const auto* way = ways.empty() ? nullptr : ways[0];
  std::vector<SplitKey> keys;
  if (way == &splits) {
    for (const Value& key : splits->list()) keys.push_back({key.key(), key.origin()});
  }
  if (way == &splits_file) keys = read_splits_file(splits_file->file(), reading.warnings);
  if (way == &presplit) table.presplit = read_presplit(presplit->section());
  if (way == &existing)
    table.regions = read_regions(*existing, table.descriptor, scenario, reading);
  complete_shares(table.regions);
  table.split_keys = sort_split_keys(std::move(keys));

  if (scenario.tables.size() == limits::kTables)
    throw InputError(table.origin,
                     fmt::format("a scenario may have at most {} tables", limits::kTables));
  std::int64_t regions = initial_regions(table);
  for (const TableSpec& other : scenario.tables) regions += initial_regions(other);
  if (regions > limits::kRegions)
    throw InputError(table.origin,
                     fmt::format("a scenario may start with at most {} regions", limits::kRegions));
  return table;
}

int family_named(const Value& name, const TableDescriptor& table) {
  std::vector<std::string> names;
  for (const FamilyDescriptor& family : table.families) {
    if (family.name == name.text()) return static_cast<int>(names.size());
    names.push_back(family.name);
  }
  name.reject("the table has no such family" + suggestion(name.text(), names));
}

int table_named(const Value& name, const Scenario& scenario) {
  std::vector<std::string> names;
  for (const TableSpec& table : scenario.tables) {
    if (table.descriptor.name == name.text()) return static_cast<int>(names.size());
    names.push_back(table.descriptor.name);
  }
  name.reject("the scenario has no such table" + suggestion(name.text(), names));
}

}  // namespace splitsim
