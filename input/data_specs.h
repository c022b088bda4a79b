// Data that does not come through writes: regions that exist already, and bulk loads.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "input/traces/trace_spec.h"
#include "sim/base/key.h"
#include "sim/base/time.h"

namespace splitsim {

// The cells that each write or loaded row holds.
struct RowShape {
  int table;
  int family;
  int columns;
  std::int64_t column_name_bytes;  // the family's name and a qualifier
};

struct TemplateSpec {
  std::string text;
  bool escaped_files = false;
  std::string folder;  // where its files are
  Origin origin;
  int salt = 0;  // for the keys in them
};

// Some of a store's files, of which only the sum may be known.
struct FileGroup {
  int family = 0;
  double bytes = 0;
  int count = 0;  // 0 if unknown
  int references = 0;
  std::optional<Time> age;
};

struct RegionSpec {
  KeyRange range;
  int server = -1;               // if unknown
  std::vector<FileGroup> files;  // oldest first, as far as is known
  std::optional<double> share;
  Origin origin;
};

struct PreparedFile {
  int family;
  double bytes;
  std::optional<KeyRange> keys;
};

struct BulkLoadSpec {
  RowShape shape;
  Time at;
  Time prepared;
  Origin origin;

  // One of these four.
  std::optional<TemplateSpec> key;
  std::optional<InputFile> keys;
  std::vector<PreparedFile> files;
  std::optional<TraceSpec> input;
  bool escaped = false;
  int salt = 0;

  std::optional<double> rows;
  std::optional<double> bytes;
  std::optional<double> file_size;
  std::int64_t value_size = 0;
  std::optional<double> overwrite;
};

}  // namespace splitsim
