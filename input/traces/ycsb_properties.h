#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "input/traces/trace_spec.h"

namespace splitsim {

// A YCSB workload file, under the scenario's changes to it. A bad value is an InputError.
class YcsbProperties {
 public:
  YcsbProperties(std::string_view text, const TraceSpec& spec);

  std::string text(const std::string& name, std::string_view otherwise) const;
  // One of `words`; the first is the default.
  std::string word(const std::string& name, const std::vector<std::string>& words) const;
  std::int64_t integer(const std::string& name, std::int64_t otherwise, std::int64_t least,
                       std::int64_t most) const;
  double number(const std::string& name, double otherwise, double least, double most) const;

  [[noreturn]] void reject(const std::string& name, const std::string& cause) const;

 private:
  Origin file_;
  Properties values_;
};

// Whether the text sets one of the properties that every workload has.
bool is_ycsb_workload(std::string_view text);

}  // namespace splitsim
