// Numbers with units, as people type them. Each result is empty for text of another form.
#pragma once

#include <optional>
#include <string_view>

#include "sim/base/time.h"

namespace splitsim {

// "10GB", "1.5 GiB", "64k", or bytes. Units are powers of 1024, as in HBase.
std::optional<double> parse_size(std::string_view text);

// "0.4" or "40%".
std::optional<double> parse_share(std::string_view text);

// "30d", "1h 30min", "90 DAYS", "500ms", or seconds.
std::optional<Time> parse_duration(std::string_view text);

// A number in a table's cell. Where it has one comma or point and nothing shows whether that marks
// decimals or thousands, as in "1,234", `decimal_mark` decides.
std::optional<double> parse_local_number(std::string_view text, char decimal_mark);

}  // namespace splitsim
