#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "input/traces/trace_rows.h"
#include "sim/base/input_error.h"

namespace splitsim {

// Numbers the tables and families that a trace's rows name, and lists them in its facts.
class TraceNames {
 public:
  explicit TraceNames(TraceFacts& facts) : facts_(facts) {}

  // "default:events" is "events". Throws, with `origin`, past the limit on tables.
  std::uint16_t table(std::string_view name, const std::function<Origin()>& origin);
  // Names that no table could hold all of count as none.
  std::uint8_t family(std::string_view name);

 private:
  TraceFacts& facts_;
  std::map<std::string, std::uint16_t, std::less<>> tables_ = {{"", 0}};
  std::map<std::string, std::uint8_t, std::less<>> families_ = {{"", 0}};
};

std::string_view without_default_namespace(std::string_view table);

// Why HBase would refuse a key of this length, or null.
const char* fault_of_key(std::string_view key);

}  // namespace splitsim
