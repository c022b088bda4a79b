// HBase's split policies by name. To add one, write its file and add a line to the list.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policies/size_limit.h"
#include "sim/split_policy.h"

namespace splitsim {

struct PolicyEntry {
  std::string_view name;         // of lower-case letters, digits, - and _
  std::string_view hbase_class;  // without its package; empty if there is none
  std::string_view help;
  SplitPolicyFactory (*configure)(const PolicyContext&);
  Version since = {0, 94};
};

// clang-format off
#define SPLITSIM_POLICIES(POLICY) \
  POLICY(kConstantSize)           \
  POLICY(kIncreasing)             \
  POLICY(kStepping)               \
  POLICY(kDisabled)               \
  POLICY(kBusy)                   \
  POLICY(kKeyPrefix)              \
  POLICY(kDelimitedKeyPrefix)
// clang-format on

#define SPLITSIM_DECLARE_POLICY(entry) extern const PolicyEntry entry;
#define SPLITSIM_LIST_POLICY(entry) &(entry),
SPLITSIM_POLICIES(SPLITSIM_DECLARE_POLICY)
inline const std::vector<const PolicyEntry*> kPolicies = {SPLITSIM_POLICIES(SPLITSIM_LIST_POLICY)};
#undef SPLITSIM_DECLARE_POLICY
#undef SPLITSIM_LIST_POLICY

// Adds a policy from outside this tree, which must last as long as the program. Call it before any
// scenario is read. A name that is taken is an InputError at `origin`.
void add_policy(const PolicyEntry& entry, const Origin& origin = {});
std::span<const PolicyEntry* const> all_policies();
std::span<const PolicyEntry* const> added_policies();

// By its short name in any case, or by HBase's class name with or without the package. Or null.
const PolicyEntry* find_policy(std::string_view name);

// The policy that a table's attributes and the site's settings choose.
SplitPolicyFactory configure_split_policy(const SettingReader& reader, const TableSettings& table);

}  // namespace splitsim
