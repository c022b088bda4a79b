#include "input/exports/region_name.h"

#include <algorithm>
#include <functional>

#include "input/limits.h"

namespace splitsim {
namespace {

bool is_name_character(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z') || letter == '_' || letter == '-' || letter == '.' ||
         letter == ':';
}

}  // namespace

bool is_encoded_name(std::string_view text) {
  if (text.size() != kEncodedNameLength) return false;
  // Without branches, as digits and letters alternate at random.
  unsigned others = 0;
  for (const char letter : text) {
    others += static_cast<unsigned>(static_cast<unsigned char>(letter - '0') > 9) &
              static_cast<unsigned>(static_cast<unsigned char>(letter - 'a') > 5);
  }
  return others == 0;
}

RegionId region_id(std::string_view encoded_name) {
  return std::hash<std::string_view>()(encoded_name);
}

std::optional<RegionId> region_id_in(std::string_view name) {
  if (name.ends_with('.')) name.remove_suffix(1);
  name.remove_prefix(name.size() - std::min(name.size(), kEncodedNameLength));
  return is_encoded_name(name) ? std::optional(region_id(name)) : std::nullopt;
}

std::optional<RegionName> parse_region_name(std::string_view text) {
  constexpr std::size_t kTail = kEncodedNameLength + 2;
  if (text.size() <= kTail || !text.ends_with('.') || text[text.size() - kTail] != '.')
    return std::nullopt;
  const auto id = region_id_in(text);
  text.remove_suffix(kTail);
  const std::size_t first = text.find(',');
  const std::size_t last = text.rfind(',');
  if (!id || first == last || !is_table_name(text.substr(0, first))) return std::nullopt;
  const std::string_view number = text.substr(last + 1);
  const auto created = to_integer(number.substr(0, number.find('_')));
  auto start = parse_key(text.substr(first + 1, last - first - 1));
  if (!created || *created < 0 || *created > kNever / kMillisecond || !start ||
      start->size() > limits::kKeyBytes)
    return std::nullopt;
  return RegionName{*id, std::string(text.substr(0, first)), std::move(*start),
                    *created * kMillisecond, number.find('_') != std::string_view::npos};
}

bool is_table_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_name_character);
}

std::string table_name(std::string_view name_space, std::string_view table) {
  return (name_space == "default" ? "" : std::string(name_space) + ":") + std::string(table);
}

bool is_system_table(std::string_view table) {
  return table.starts_with("hbase:") || table == "master:store" || table == ".META." ||
         table == "-ROOT-";
}

std::optional<ServerName> parse_server_name(std::string_view text) {
  ServerName server;
  const std::size_t last = text.find_last_of(", ");
  if (last != std::string_view::npos) {
    server.started = to_integer(text.substr(last + 1)).value_or(-1);
    text = trim(text.substr(0, last));
  }
  const std::size_t mark = text.find_last_of(",:");
  if (mark == std::string_view::npos || mark == 0 || server.started < 0 ||
      !to_integer(text.substr(mark + 1)) ||
      text.substr(0, mark).find_first_of(" ,=\"|") != std::string_view::npos)
    return std::nullopt;
  server.address = text;
  server.address[mark] = ':';
  return server;
}

}  // namespace splitsim
