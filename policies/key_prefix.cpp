#include "policies/split_policies.h"
#include "policies/split_restriction.h"

namespace splitsim {
namespace {

SplitPolicyFactory configure(const PolicyContext& context) {
  const SettingReader attributes = context.reader.descriptor_only();
  const std::string length =
      attributes.text({"KeyPrefixRegionSplitPolicy.prefix_length", "",
                       "Bytes of the split key that `key_prefix` keeps. Only as an attribute."});
  const std::string old_length =
      attributes.text({"prefix_split_key_policy.prefix_length", "", "Its old name."});
  return increasing_with_cut("key_prefix", context,
                             cut_to_length(length.empty() ? old_length : length));
}

}  // namespace

const PolicyEntry kKeyPrefix = {"key_prefix", "KeyPrefixRegionSplitPolicy",
                                "As `increasing`, with the split key cut to a fixed length.",
                                configure};

}  // namespace splitsim
