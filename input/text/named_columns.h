#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/text/byte_source.h"
#include "input/text/document.h"

namespace splitsim {

// A column's name in a scenario, and what else people call it. All are compared in lower case,
// without spaces and punctuation.
struct ColumnNames {
  std::string name;
  std::vector<std::string> aliases;
};

// Reads a CSV or TSV file whose rows stand for a scenario's inline tables, so that one reader
// serves both. The first of `columns` must be in the header. Other columns and empty cells are left
// out, except an empty cell of the first.
std::vector<Node> read_named_columns(const InputFile& file,
                                     const std::vector<ColumnNames>& columns);

}  // namespace splitsim
