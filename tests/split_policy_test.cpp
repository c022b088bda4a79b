#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "policies/split_policies.h"
#include "policies/split_restriction.h"
#include "sim/base/text.h"
#include "sim/settings/setting_reader.h"

namespace splitsim {
namespace {

constexpr std::int64_t kMaximum = 10 * kGigabyte;
constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
const Properties kNoJitter = {{"hbase.hregion.max.filesize.jitter", {"0"}}};

// The policies of a table with these attributes.
class Policies {
 public:
  explicit Policies(std::string_view name, Properties attributes = {},
                    const Properties& site = kNoJitter) {
    attributes["SPLIT_POLICY"] = {std::string(name)};
    std::vector<EffectiveSetting> log;
    const SettingReader reader = SettingReader(site, log).within(attributes, "t");
    factory_ = configure_split_policy(reader, read_table_settings(reader, {{"d"}}));
    restriction_ = configure_split_restriction(reader);
  }

  std::unique_ptr<SplitPolicy> open() { return factory_(random_); }
  Key cut(const Key& key) { return restriction_(open()->adjust_key(key)); }

 private:
  SplitPolicyFactory factory_;
  SplitRestriction restriction_;
  Random random_{1};
};

TEST(SplitPolicy, EveryOneKeepsTheContract) {
  for (const PolicyEntry* entry : kPolicies) {
    SCOPED_TRACE(entry->name);
    EXPECT_EQ(find_policy(entry->name), entry);
    EXPECT_EQ(
        find_policy("org.apache.hadoop.hbase.regionserver." + std::string(entry->hbase_class)),
        entry);
    Policies policies(entry->name, {}, {});
    const auto policy = policies.open();
    for (const int regions : {1, 2, 3, 4, 100, 101}) {
      const std::int64_t threshold = policy->threshold(regions);
      EXPECT_GT(threshold, 0);
      EXPECT_EQ(Policies(entry->name, {}, {}).open()->threshold(regions), threshold);
      EXPECT_FALSE(policy->explain(regions).empty());
      EXPECT_FALSE(policy->should_split({kHour, threshold, regions, 1000, 0}));
      EXPECT_TRUE(threshold == kLargest ||
                  policy->should_split({kHour, threshold + 1, regions, 1000, 0}));
    }
    EXPECT_EQ(policy->threshold(SplitPolicy::kLargestCountThatMatters), policy->threshold(50'000));
    EXPECT_EQ(policy->adjust_key("some|key"), "some|key");
    EXPECT_EQ(policy->allows_forced_splits(), entry != &kDisabled);
  }
}

std::vector<std::int64_t> ladder(Policies policies) {
  const auto policy = policies.open();
  return {policy->threshold(1), policy->threshold(2), policy->threshold(3), policy->threshold(4)};
}

TEST(SplitPolicy, HasHBasesThresholds) {
  EXPECT_EQ(ladder(Policies("constant")), std::vector(4, kMaximum));
  EXPECT_EQ(ladder(Policies("disabled")), std::vector(4, kLargest));
  EXPECT_EQ(ladder(Policies("stepping")),
            (std::vector{256 * kMegabyte, kMaximum, kMaximum, kMaximum}));
  for (const char* name : {"increasing", "busy", "key_prefix", "delimited_key_prefix"}) {
    EXPECT_EQ(ladder(Policies(name)),
              (std::vector{256 * kMegabyte, 2 * kGigabyte, 6912 * kMegabyte, kMaximum}))
        << name;
  }
}

TEST(SplitPolicy, OnlySteppingStartsAboveTheMaximum) {
  const Properties small = {{"MAX_FILESIZE", {"100MB"}}};
  EXPECT_EQ(Policies("stepping", small).open()->threshold(1), 256 * kMegabyte);
  EXPECT_EQ(Policies("increasing", small).open()->threshold(1), 100 * kMegabyte);
}

TEST(SplitPolicy, IncreasingJumpsToTheMaximumAboveAHundredRegions) {
  Policies policies("increasing", {{"hbase.increasing.policy.initial.size", {"7"}}});
  EXPECT_EQ(policies.open()->threshold(100), 7'000'000);
  EXPECT_EQ(policies.open()->threshold(101), kMaximum);
}

TEST(SplitPolicy, JittersTheMaximumByAnEighthEitherWay) {
  Policies policies("stepping", {}, {});
  std::vector<double> gigabytes;
  for (int region = 0; region < 2000; ++region) {
    const auto policy = policies.open();
    ASSERT_EQ(policy->threshold(1), 256 * kMegabyte);
    gigabytes.push_back(static_cast<double>(policy->threshold(2)) / kGigabyte);
  }
  std::ranges::sort(gigabytes);
  EXPECT_NEAR(gigabytes.front(), 8.76, 0.01);
  EXPECT_NEAR(gigabytes[500], 9.375, 0.08);
  EXPECT_NEAR(gigabytes.back(), 11.24, 0.01);
}

TEST(SplitPolicy, JitterDoesNotOverflow) {
  Policies policies("constant", {{"MAX_FILESIZE", {std::to_string(kLargest)}}}, {});
  for (int region = 0; region < 100; ++region)
    EXPECT_GE(policies.open()->threshold(1), kLargest / 8 * 7);
}

TEST(SplitPolicy, CutsKeys) {
  const std::string length = "KeyPrefixRegionSplitPolicy.prefix_length";
  EXPECT_EQ(Policies("key_prefix", {{length, {"3"}}}).cut("abcdef"), "abc");
  EXPECT_EQ(Policies("key_prefix", {{length, {"30"}}}).cut("abcdef"), "abcdef");
  EXPECT_EQ(Policies("key_prefix", {{length, {"three"}}}).cut("abcdef"), "abcdef");
  EXPECT_EQ(Policies("key_prefix", {}, {{length, {"3"}}}).cut("abcdef"), "abcdef");
  EXPECT_EQ(Policies("key_prefix", {{"prefix_split_key_policy.prefix_length", {"2"}}}).cut("abc"),
            "ab");
  Policies delimited("delimited_key_prefix",
                     {{"DelimitedKeyPrefixRegionSplitPolicy.delimiter", {"::"}}});
  EXPECT_EQ(delimited.cut("a:b::c::d"), "a:b");
  EXPECT_EQ(delimited.cut("a:b"), "a:b");
}

TEST(SplitPolicy, RestrictionsCutOnTopOfAnyPolicy) {
  const auto cut = [](const char* type) {
    const std::string stem = "hbase.regionserver.region.split_restriction.";
    return Policies("stepping", {{stem + "type", {type}},
                                 {stem + "prefix_length", {"2"}},
                                 {stem + "delimiter", {"|"}}})
        .cut("abc|def");
  };
  EXPECT_EQ(cut("KeyPrefix"), "ab");
  EXPECT_EQ(cut("DelimitedKeyPrefix"), "abc");
  EXPECT_EQ(cut("keyprefix"), "abc|def");
}

TEST(SplitPolicy, BusyBlendsTheLastWindowWithThePresentOne) {
  Policies policies("busy");
  const auto policy = policies.open();
  EXPECT_FALSE(policy->should_split({6 * kMinute, 0, 1, 1000, 900})) << "too young";
  EXPECT_TRUE(policy->should_split({12 * kMinute, 0, 1, 2000, 1300})) << "a window at 0.4";
  EXPECT_TRUE(policy->should_split({14 * kMinute, 0, 1, 3000, 1300})) << "0.6 * 0.4";
  EXPECT_FALSE(policy->should_split({15 * kMinute, 0, 1, 4000, 1300})) << "0.4 * 0.4";
}

}  // namespace
}  // namespace splitsim
