#pragma once

// The values of options that several commands have.
#include <optional>

#include "cli/program/arguments.h"
#include "input/scenario.h"

namespace splitsim {

// Commas inside quotes, lists and tables belong to a value.
std::vector<std::string> values_in(std::string_view list, const Origin& origin);

std::optional<Key> key_option(const Arguments& arguments, const std::string& name);

// The table that --table names, if it is given.
std::optional<int> table_option(const Arguments& arguments, const Scenario& scenario);

}  // namespace splitsim
