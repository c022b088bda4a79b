// Pieces of an imported scenario's TOML.
#pragma once

#include <string>
#include <string_view>

#include "input/exports/imported_cluster.h"

namespace splitsim {

// Wrapped, and in plain ASCII, so that no name or key can end the comment.
std::string comment(std::string_view text);
std::string assumed(std::string_view text);
std::string explained(std::string_view what, const Basis& basis);

std::string setting_text(const std::string& name, const Definition& definition);

// Its [[table]] and its [[workload]]s.
void add_imported_table(const ImportedTable& table, std::string& text);

}  // namespace splitsim
