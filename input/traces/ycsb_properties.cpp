#include "input/traces/ycsb_properties.h"

#include <fmt/format.h>

#include <algorithm>

#include "input/text/words.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// Calls `visit` with the name, value and line of each of Java's `name=value` and `name: value`.
template <class Visit>
void for_each_property(std::string_view text, Visit visit) {
  const char ending = line_end_of(text);
  for (std::int64_t number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find(ending));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    const std::string_view line = trim(whole);
    if (line.empty() || line[0] == '#' || line[0] == '!') continue;
    const std::string_view name = line.substr(0, line.find_first_of("=: \t"));
    std::string_view value = trim(line.substr(name.size()));
    if (value.starts_with('=') || value.starts_with(':')) value = trim(value.substr(1));
    visit(name, value, number);
  }
}

}  // namespace

bool is_ycsb_workload(std::string_view text) {
  bool found = false;
  for_each_property(text, [&](std::string_view name, std::string_view value, std::int64_t) {
    found |= ((name == "recordcount" || name == "operationcount") && to_integer(value)) ||
             (name == "workload" && value.find(".ycsb.") != std::string_view::npos);
  });
  return found;
}

YcsbProperties::YcsbProperties(std::string_view text, const TraceSpec& spec)
    : file_(spec.file.at(0)), values_(spec.ycsb) {
  for_each_property(text, [&](std::string_view name, std::string_view value, std::int64_t line) {
    if (!spec.ycsb.contains(std::string(name)))
      values_[std::string(name)] = {std::string(value), spec.file.at(line)};
  });
}

void YcsbProperties::reject(const std::string& name, const std::string& cause) const {
  const auto given = values_.find(name);
  if (given == values_.end()) throw InputError(file_, fmt::format("{}: {}", name, cause));
  throw InputError(given->second.origin,
                   fmt::format("{} is {}: {}", name, in_quotes(given->second.value), cause));
}

std::string YcsbProperties::text(const std::string& name, std::string_view otherwise) const {
  const auto given = values_.find(name);
  return given == values_.end() ? std::string(otherwise) : given->second.value;
}

std::string YcsbProperties::word(const std::string& name,
                                 const std::vector<std::string>& words) const {
  std::string given = lower_case(text(name, words[0]));
  if (std::ranges::count(words, given) == 0)
    reject(name, "splitsim has no such choice" + suggestion(given, words));
  return given;
}

std::int64_t YcsbProperties::integer(const std::string& name, std::int64_t otherwise,
                                     std::int64_t least, std::int64_t most) const {
  const auto given = values_.contains(name) ? to_integer(text(name, "")) : otherwise;
  if (!given || *given < least || *given > most)
    reject(name, fmt::format("expected a whole number from {} to {}", least, most));
  return *given;
}

double YcsbProperties::number(const std::string& name, double otherwise, double least,
                              double most) const {
  const auto given = values_.contains(name) ? to_number(text(name, "")) : otherwise;
  if (!given || *given < least || *given > most)
    reject(name, fmt::format("expected a number from {} to {}", least, most));
  return *given;
}

}  // namespace splitsim
