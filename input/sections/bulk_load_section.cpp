#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "input/exports/listing_line.h"
#include "input/limits.h"
#include "input/sections/scenario_sections.h"
#include "input/sections/trace_section.h"
#include "input/text/line_reader.h"
#include "input/text/named_columns.h"

namespace splitsim {
namespace {

// HFiles lie in folders named for their families.
int family_of_path(std::string_view path, const TableDescriptor& table, int otherwise) {
  const std::string_view folder = path.substr(0, std::min(path.size(), path.rfind('/')));
  const auto found = std::ranges::find(table.families, folder.substr(folder.rfind('/') + 1),
                                       &FamilyDescriptor::name);
  return found == table.families.end() || folder.size() == path.size()
             ? otherwise
             : static_cast<int>(found - table.families.begin());
}

bool is_hfile(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return !name.starts_with('_') && !name.starts_with('.') &&
         path.find("/_") == std::string_view::npos;
}

// The lines of `hdfs dfs -ls -R`, with or without -h, as rows with a path and bytes. Empty for
// other text.
std::vector<Node> read_hdfs_listing(const InputFile& file) {
  const std::string text = read_text(file, limits::kSettingsFileBytes) + "\n";
  std::vector<Node> rows;
  std::int64_t number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const auto entry = parse_listing_line(take_line(rest));
    ++number;
    if (!entry || entry->is_folder) continue;
    if (!entry->is_whole) throw InputError(file.at(number), kListingCutShort);
    rows.push_back({.children = {{.kind = Node::Kind::kText,
                                  .name = "bytes",
                                  .text = fmt::format("{}", entry->bytes),
                                  .origin = file.at(number)},
                                 {.kind = Node::Kind::kText,
                                  .name = "path",
                                  .text = std::string(entry->path),
                                  .origin = file.at(number)}},
                    .origin = file.at(number)});
  }
  return rows;
}

std::vector<PreparedFile> read_prepared_files(const Value& value, const RowShape& shape,
                                              const Scenario& scenario, Reading& reading) {
  std::vector<Value> rows;
  if (value.is_list()) {
    rows = value.list();
  } else {
    const InputFile file = value.file();
    std::vector<Node> nodes = read_hdfs_listing(file);
    if (nodes.empty()) {
      nodes = read_named_columns(file, {{"bytes", {"size", "length"}},
                                        {"path", {"name", "file"}},
                                        {"family", {}},
                                        {"first_key", {"first", "first_row"}},
                                        {"last_key", {"last", "last_row"}}});
    }
    for (Node& node : nodes) rows.emplace_back(std::move(node), "bulk_load.files", reading);
  }
  const TableDescriptor& table = scenario.tables[shape.table].descriptor;
  std::vector<PreparedFile> files;
  for (const Value& row : rows) {
    Section section = row.section();
    PreparedFile file{shape.family, section.required("bytes", "The file's length.").size(0),
                      std::nullopt};
    const auto path = section.optional(
        "path",
        "A folder named for a family gives the file's. Names that begin with `_` are passed over.");
    const auto family = section.optional("family", "Default: from the path, or else the load's.");
    const auto first = section.optional(
        "first_key",
        "Its first row. Without keys, the files are dealt to the regions in their order.");
    const auto last = section.optional("last_key", "Its last row.");
    section.finish();
    if (file.bytes == 0 || (path && !is_hfile(path->text()))) continue;
    file.family = family ? family_named(*family, table)
                  : path ? family_of_path(path->text(), table, shape.family)
                         : shape.family;
    if (first.has_value() != last.has_value() || (first && last->key() < first->key()))
      throw InputError(row.origin(), "expected a first key, and a last key that is not below it");
    if (first) file.keys = KeyRange{first->key(), last->key() + '\0'};
    files.push_back(std::move(file));
  }
  if (files.empty()) value.reject("it lists no HFile");
  return files;
}

}  // namespace

BulkLoadSpec read_bulk_load(Section& section, const Scenario& scenario, Reading& reading) {
  allow_name(section);
  const Time at = section.required("at", "When the loader starts.").duration();
  const auto prepared = section.optional(
      "prepared", "The files are cut on the boundaries of this moment. Default: `at`.");
  BulkLoadSpec load{.shape = read_row_shape(section, scenario),
                    .at = at,
                    .prepared = prepared ? prepared->duration() : at,
                    .origin = section.origin()};
  const auto key = section.optional(
      "key", "A key template. Its `{time}` runs through the day before `prepared`.");
  const auto keys = section.optional(
      "keys", "Or a file of real keys, one a line; a sample if `rows` or `bytes` says more.");
  const auto files = section.optional("files",
                                      "Or the prepared HFiles: the output of `hdfs dfs -ls -R`, or "
                                      "a table or list with the keys below.");
  const auto input =
      section.optional("input",
                       "Or the job's input, with real keys and sizes: ImportTsv's, or any other "
                       "[trace](traces.md); a sample if `rows` or `bytes` says more.");
  const auto tsv_columns =
      section.optional("tsv_columns", "ImportTsv's columns, as in `HBASE_ROW_KEY,d:a,d:b`.");
  const auto tsv_separator = section.optional("tsv_separator", "What parts them. Default: a tab.");
  if (const auto rows = section.optional("rows", "How many rows the job writes."))
    load.rows = rows->number(1, 1e15);
  const auto bytes = section.optional("bytes", "Or their size on disk.");
  if (const auto file_size = section.optional("file_size",
                                              "Data bytes at which a file ends. Default: the "
                                              "site's maximum region size, not the table's.")) {
    load.file_size = file_size->size(kKilobyte);
  }
  const auto value_size =
      section.optional("value_size",
                       "Bytes of each value. It is needed unless `bytes`, `input` or "
                       "`files` gives the size; then the default is 1 KB.");
  if (const auto overwrite =
          section.optional("overwrite",
                           "The share of the rows that replace rows of the table. Default: worked "
                           "out where the keys have the same source, else 0.")) {
    load.overwrite = overwrite->number(0, 1);
  }
  load.escaped = section.value("escaped", "false", "The file of keys uses `\\xHH`.").flag();
  load.salt = read_salt(section, "Salt the real keys, as a workload does.");
  section.finish();

  if (load.prepared > at) prepared->reject("the files cannot be prepared after they are loaded");
  if (std::ranges::count(std::array{key, keys, files, input}, true,
                         &std::optional<Value>::has_value) != 1)
    throw InputError(load.origin, "the bulk load needs one of key, keys, input and files");
  if (load.salt > 1 && !keys && !input)
    throw InputError(load.origin, "salt is for the real keys of `keys` or `input`");
  if (!input && (tsv_columns || tsv_separator))
    throw InputError(load.origin, "tsv_columns and tsv_separator describe an `input`");
  if (bytes) load.bytes = bytes->size(1);
  if (bytes && load.rows) bytes->reject("give either rows or bytes");
  if (files && (bytes || load.rows || load.file_size))
    files->reject("a listing gives the sizes, so rows, bytes and file_size do not apply");
  if (key && !bytes && !load.rows)
    throw InputError(load.origin, "the bulk load needs rows or bytes");
  if (!value_size && !bytes && !files && !input)
    throw InputError(load.origin, "the bulk load needs a value_size");
  load.value_size = value_size ? std::llround(value_size->size(0, limits::kValueBytes)) : kKilobyte;
  if (key) load.key = TemplateSpec{key->text(), load.escaped, reading.folder, key->origin()};
  if (input) {
    load.input = {.file = input->file(), .escaped = load.escaped};
    if (value_size) load.input->value_size = load.value_size;
    set_tsv_layout(tsv_columns, tsv_separator, *load.input);
  }
  if (keys) load.keys = keys->file();
  if (files) load.files = read_prepared_files(*files, load.shape, scenario, reading);
  if (at > scenario.duration)
    reading.warnings.push_back(load.origin.short_text() +
                               ": this bulk load comes after the end of the run");
  return load;
}

}  // namespace splitsim
