#include "policies/split_policies.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/text.h"

namespace splitsim {
namespace {

std::vector<const PolicyEntry*>& registry() {
  static std::vector<const PolicyEntry*> entries = kPolicies;
  return entries;
}

}  // namespace

void add_policy(const PolicyEntry& entry, const Origin& origin) {
  if (std::ranges::count(registry(), &entry) > 0) return;
  const auto refuse = [&](std::string_view cause) {
    throw InputError(origin, fmt::format("the policy {} {}", in_quotes(entry.name), cause));
  };
  if (entry.name.empty() ||
      entry.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
    refuse("needs a name of lower-case letters, digits, - and _");
  if (entry.name == "managed" || find_policy(entry.name) != nullptr)
    refuse("has a name that is taken");
  if (entry.hbase_class != simple_class_name(entry.hbase_class))
    refuse("must give its class without the package");
  if (find_policy(entry.hbase_class) != nullptr) refuse("has a class name that is taken");
  if (entry.configure == nullptr) refuse("has no function to configure it");
  registry().push_back(&entry);
}

std::span<const PolicyEntry* const> all_policies() { return registry(); }

std::span<const PolicyEntry* const> added_policies() {
  return all_policies().subspan(kPolicies.size());
}

const PolicyEntry* find_policy(std::string_view name) {
  if (name != trim(name) || simple_class_name(name).empty()) return nullptr;
  for (const PolicyEntry* entry : all_policies()) {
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
    for (const PolicyEntry* each : all_policies())
      known.emplace_back(is_class && !each->hbase_class.empty() ? each->hbase_class : each->name);
    const bool near_miss = nearest(simple_class_name(name), known, 2).has_value();
    reader.reject(setting, fmt::format("there is no such split policy{}{}",
                                       near_miss ? "" : " (one of your own needs --plugin)",
                                       suggestion(simple_class_name(name), known)));
  }
  if (reader.version() < entry->since)
    reader.reject(setting, fmt::format("HBase {} has no such policy", reader.version().text()));
  return entry->configure(
      {reader, table, fmt::format("{}, {}", setting, reader.source_of(setting))});
}

}  // namespace splitsim
