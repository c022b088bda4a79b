#include "input/traces/names.h"

#include <fmt/format.h>

#include <functional>

#include "input/limits.h"

namespace splitsim {

std::string_view without_default_namespace(std::string_view table) {
  constexpr std::string_view kDefault = "default:";
  return table.substr(table.starts_with(kDefault) ? kDefault.size() : 0);
}

const char* fault_of_key(std::string_view key) {
  if (key.empty()) return "the key is empty, which HBase refuses";
  static_assert(limits::kKeyBytes == 32767);
  return key.size() > limits::kKeyBytes ? "HBase's keys have at most 32767 bytes" : nullptr;
}

std::uint16_t TraceNames::table(std::string_view name, const std::function<Origin()>& origin) {
  name = without_default_namespace(name).substr(0, limits::kNameBytes);
  if (const auto known = tables_.find(name); known != tables_.end()) return known->second;
  if (tables_.size() > limits::kTraceTables)
    throw InputError(origin(),
                     fmt::format("a trace may name at most {} tables", limits::kTraceTables));
  facts_.tables.emplace_back(name);
  return tables_.emplace(name, tables_.size()).first->second;
}

std::uint8_t TraceNames::family(std::string_view name) {
  name = name.substr(0, limits::kNameBytes);
  if (const auto known = families_.find(name); known != families_.end()) return known->second;
  if (families_.size() > limits::kTraceFamilies) return 0;
  facts_.families.emplace_back(name);
  return families_.emplace(name, families_.size()).first->second;
}

}  // namespace splitsim
