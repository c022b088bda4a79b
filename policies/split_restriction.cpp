#include "policies/split_restriction.h"

#include <memory>

#include "sim/base/text.h"

namespace splitsim {
namespace {

class IncreasingWithCut final : public Increasing {
 public:
  IncreasingWithCut(const char* name, const SizeLimits& limits, const SplitRestriction& cut,
                    Random& random)
      : Increasing(name, limits, random), cut_(cut) {}

  Key adjust_key(Key key) const override { return cut_(std::move(key)); }

 private:
  const SplitRestriction& cut_;
};

}  // namespace

SplitRestriction cut_to_length(const std::string& length) {
  const std::int64_t bytes = to_integer(length).value_or(0);
  return [bytes](const Key& key) {
    return bytes > 0 ? key.substr(0, static_cast<std::size_t>(bytes)) : key;
  };
}

SplitRestriction cut_at_delimiter(const std::string& delimiter) {
  return [delimiter](const Key& key) {
    return delimiter.empty() ? key : key.substr(0, key.find(delimiter));
  };
}

SplitRestriction configure_split_restriction(const SettingReader& reader) {
  const std::string type = reader.text(
      {"hbase.regionserver.region.split_restriction.type", "None",
       "`KeyPrefix` or `DelimitedKeyPrefix` shortens every split key, whatever the policy."});
  const std::string length =
      reader.text({"hbase.regionserver.region.split_restriction.prefix_length", "",
                   "Bytes that `KeyPrefix` keeps."});
  const std::string delimiter =
      reader.text({"hbase.regionserver.region.split_restriction.delimiter", "",
                   "`DelimitedKeyPrefix` keeps what comes before this."});
  if (type == "KeyPrefix") return cut_to_length(length);
  return cut_at_delimiter(type == "DelimitedKeyPrefix" ? delimiter : "");
}

SplitPolicyFactory increasing_with_cut(const char* name, const PolicyContext& context,
                                       SplitRestriction cut) {
  return [name, limits = SizeLimits(context), cut = std::move(cut)](Random& random) {
    return std::make_unique<IncreasingWithCut>(name, limits, cut, random);
  };
}

}  // namespace splitsim
