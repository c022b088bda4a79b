// The units that HBase's shell accepts in table and family attributes, quirks included: text of
// the wrong form, such as "1.5GB", silently gives 0. Each result is empty where HBase throws.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace splitsim {

constexpr std::int64_t kTtlForever = 2147483647;

std::optional<std::int64_t> parse_descriptor_size(std::string_view text);  // in bytes
std::optional<std::int64_t> parse_descriptor_ttl(std::string_view text);   // in seconds

}  // namespace splitsim
