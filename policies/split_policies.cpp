#include "policies/split_policies.h"

#include <fmt/format.h>

#include "sim/base/text.h"

namespace splitsim {

const PolicyEntry* find_policy(std::string_view name) {
  if (name != trim(name)) return nullptr;
  for (const PolicyEntry* entry : kPolicies) {
    if (lower_case(name) == entry->name || simple_class_name(name) == entry->hbase_class)
      return entry;
  }
  return nullptr;
}

SplitPolicyFactory configure_split_policy(const SettingReader& reader, const TableSettings& table) {
  constexpr Setting kAttribute{"SPLIT_POLICY", "",
                               "Beats the policy below. A table's `policy` sets it."};
  constexpr Setting kGeneral{"hbase.regionserver.region.split.policy",
                             "org.apache.hadoop.hbase.regionserver.SteppingSplitPolicy",
                             "The split policy's class."};
  const std::string own = reader.descriptor_only().text(kAttribute);
  const std::string general = reader.text(kGeneral);
  if (!own.empty()) reader.override_last(kAttribute.name, own);
  const std::string& name = own.empty() ? general : own;
  const std::string_view setting = own.empty() ? kGeneral.name : kAttribute.name;

  const PolicyEntry* entry = find_policy(name);
  if (entry == nullptr) {
    if (find_policy(trim(name)) != nullptr)
      reader.reject(setting, "HBase does not trim a class name, and could not load this one");
    const bool is_class = name.find('.') != std::string::npos || name.ends_with("Policy");
    std::vector<std::string> known;
    for (const PolicyEntry* each : kPolicies)
      known.emplace_back(is_class ? each->hbase_class : each->name);
    reader.reject(setting,
                  "there is no such split policy" + suggestion(simple_class_name(name), known));
  }
  if (reader.version() < entry->since)
    reader.reject(setting, fmt::format("HBase {} has no such policy", reader.version().text()));
  return entry->configure(
      {reader, table, fmt::format("{}, {}", setting, reader.source_of(setting))});
}

}  // namespace splitsim
