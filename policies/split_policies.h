// HBase's split policies by name. To add one, write its file and add a line to kPolicies.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policies/size_limit.h"
#include "sim/split_policy.h"

namespace splitsim {

struct PolicyEntry {
  std::string_view name;
  std::string_view hbase_class;
  std::string_view help;
  SplitPolicyFactory (*configure)(const PolicyContext&);
  Version since = {0, 94};
};

extern const PolicyEntry kConstantSize;
extern const PolicyEntry kIncreasing;
extern const PolicyEntry kStepping;
extern const PolicyEntry kDisabled;
extern const PolicyEntry kBusy;
extern const PolicyEntry kKeyPrefix;
extern const PolicyEntry kDelimitedKeyPrefix;

inline const std::vector<const PolicyEntry*> kPolicies = {
    &kConstantSize, &kIncreasing, &kStepping, &kDisabled, &kBusy, &kKeyPrefix, &kDelimitedKeyPrefix,
};

// By its short name in any case, or by HBase's class name with or without the package. Or null.
const PolicyEntry* find_policy(std::string_view name);

// The policy that a table's attributes and the site's settings choose.
SplitPolicyFactory configure_split_policy(const SettingReader& reader, const TableSettings& table);

}  // namespace splitsim
