// The names that HBase prints for regions and servers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/base/key.h"
#include "sim/base/time.h"

namespace splitsim {

// A hash of the encoded name.
using RegionId = std::uint64_t;

constexpr std::size_t kEncodedNameLength = 32;

bool is_encoded_name(std::string_view text);
RegionId region_id(std::string_view encoded_name);
// Of an encoded name, or of a full name, which ends in one and a dot.
std::optional<RegionId> region_id_in(std::string_view name);

struct RegionName {
  RegionId id = 0;
  std::string table;
  Key start;
  Time created = 0;  // since 1970
  bool is_replica = false;
};

// "TABLE,START KEY,MILLISECONDS.ENCODED NAME.", with the key in HBase's spelling.
std::optional<RegionName> parse_region_name(std::string_view text);

bool is_table_name(std::string_view text);
// As HBase prints it: without the default namespace.
std::string table_name(std::string_view name_space, std::string_view table);
bool is_system_table(std::string_view table);

struct ServerName {
  std::string address;       // "host:port", or empty if unknown
  std::int64_t started = 0;  // the start code, or 0 if unknown

  bool operator==(const ServerName&) const = default;
};

// "host,port,start code", "host:port start code" or "host:port".
std::optional<ServerName> parse_server_name(std::string_view text);

}  // namespace splitsim
