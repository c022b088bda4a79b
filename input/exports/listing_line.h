#pragma once

#include <optional>
#include <string_view>

#include "sim/base/input_error.h"

namespace splitsim {

// One line of `hdfs dfs -ls`, with or without -h, owners or a file system's address.
struct ListingLine {
  bool is_folder;
  bool is_whole = false;  // or else the rest is unset
  double bytes = 0;
  double bytes_step = 1;  // what -h rounded to
  std::string_view day;
  std::string_view time_of_day;
  std::string_view path;
};

// Empty for a line that does not begin with permissions.
std::optional<ListingLine> parse_listing_line(std::string_view line);

constexpr const char* kListingCutShort = "this line of the listing is cut short";

}  // namespace splitsim
