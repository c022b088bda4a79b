#include "policies/split_policies.h"
#include "policies/split_restriction.h"

namespace splitsim {
namespace {

SplitPolicyFactory configure(const PolicyContext& context) {
  const std::string delimiter = context.reader.descriptor_only().text(
      {"DelimitedKeyPrefixRegionSplitPolicy.delimiter", "",
       "`delimited_key_prefix` keeps what comes before this. Only as an attribute."});
  return increasing_with_cut("delimited_key_prefix", context, cut_at_delimiter(delimiter));
}

}  // namespace

const PolicyEntry kDelimitedKeyPrefix = {
    "delimited_key_prefix", "DelimitedKeyPrefixRegionSplitPolicy",
    "As `increasing`, with the split key cut before a delimiter.", configure};

}  // namespace splitsim
