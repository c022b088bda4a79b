#include "sim/settings/version.h"

#include <algorithm>
#include <vector>

#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr Version kOldest{0, 94};
constexpr Version kNewest{3, 0};
constexpr bool kFixed = true;

// Read from each line's sources and hbase-default.xml. The first row that fits counts.
const std::vector<VersionedDefault> kDefaults = {
    {"hbase.regionserver.region.split.policy",
     kOldest,
     {1, 7},
     "org.apache.hadoop.hbase.regionserver.IncreasingToUpperBoundRegionSplitPolicy"},
    {"hbase.hregion.max.filesize.jitter", {0, 98}, {0, 98}, "0"},
    {"hbase.hregion.max.filesize.jitter", kOldest, {1, 0}, "0", kFixed},
    {"hbase.hregion.split.overallfiles", kOldest, {2, 3}, "false", kFixed},
    {"hbase.hregion.split.overallfiles", kNewest, kNewest, "true"},
    {"hbase.hregion.split.ignore.blocking.enabled", kOldest, {2, 3}, "false", kFixed},
    {"hbase.regionserver.region.split_restriction.type", kOldest, {2, 3}, "None", kFixed},
    {"hbase.master.auto.separate.child.regions.after.split.enabled",
     kOldest,
     {2, 3},
     "false",
     kFixed},
    {"hbase.regionserver.regionSplitLimit", kOldest, kOldest, "2147483647"},
    {"SPLIT_ENABLED", kOldest, {2, 1}, "true", kFixed},
    {"MERGE_ENABLED", kOldest, {2, 1}, "true", kFixed},

    {"hbase.hstore.blockingStoreFiles", kOldest, kOldest, "7"},
    {"hbase.hstore.blockingStoreFiles", kOldest, {1, 7}, "10"},
    {"hbase.hstore.defaultengine.compactionpolicy.class", kOldest, kOldest,
     "RatioBasedCompactionPolicy", kFixed},
    {"hbase.hstore.compactionThreshold", {2, 0}, {2, 1}, "3", kFixed},
    {"hbase.hregion.majorcompaction", kOldest, kOldest, "86400000"},
    {"hbase.hregion.majorcompaction.jitter", kOldest, kOldest, "0.2"},
    {"hbase.regionserver.throughput.controller", {0, 98}, {0, 98}, "NoLimitThroughputController"},
    {"hbase.regionserver.throughput.controller",
     kOldest,
     {1, 0},
     "NoLimitThroughputController",
     kFixed},
    {"hbase.regionserver.throughput.controller", kOldest, {1, 4}, "NoLimitThroughputController"},
    {"hbase.hstore.compaction.throughput.lower.bound", {1, 5}, {1, 7}, "52428800"},
    {"hbase.hstore.compaction.throughput.lower.bound", kOldest, {2, 1}, "10485760"},
    {"hbase.hstore.compaction.throughput.higher.bound", {1, 5}, {1, 7}, "104857600"},
    {"hbase.hstore.compaction.throughput.higher.bound", kOldest, {2, 1}, "20971520"},
    {"hbase.hstore.close.check.time.interval", kOldest, {2, 4}, "0", kFixed},

    {"hbase.hregion.memstore.block.multiplier", kOldest, kOldest, "2"},
    {"hbase.hstore.flusher.count", kOldest, kOldest, "1", kFixed},
    {"hbase.regionserver.global.memstore.size.lower.limit", kOldest, kOldest, "0.875"},
    {"hbase.regionserver.flush.policy", kOldest, {1, 0}, "FlushAllStoresPolicy", kFixed},
    {"hbase.regionserver.periodicmemstoreflusher.rangeofdelayseconds",
     kOldest,
     {1, 1},
     "23",
     kFixed},
    {"hbase.regionserver.periodicmemstoreflusher.rangeofdelayseconds",
     {1, 2},
     {1, 2},
     "300",
     kFixed},
    {"hbase.regionserver.periodicmemstoreflusher.rangeofdelayseconds",
     {2, 0},
     {2, 0},
     "300",
     kFixed},
    {"hbase.regionserver.logroll.multiplier", kOldest, {1, 7}, "0.95"},
    {"hbase.regionserver.handler.count", kOldest, kOldest, "10"},
    {"hbase.client.pause", kOldest, kOldest, "1000"},
    {"hbase.client.retries.number", kOldest, kOldest, "14"},
    {"hbase.client.retries.number", kOldest, {1, 7}, "35"},

    {"hbase.compaction.after.bulkload.enable", kOldest, {2, 3}, "false", kFixed},
    {"hbase.compaction.after.bulkload.enable", {2, 4}, {2, 4}, "true", kFixed},
    {"hbase.compaction.after.bulkload.enable", kNewest, kNewest, "false"},
    {"hbase.bulkload.retries.number", kOldest, {0, 98}, "0"},

    {"hbase.master.loadbalancer.class", kOldest, kOldest, "DefaultLoadBalancer"},
    {"hbase.master.loadbalance.bytable", kOldest, kOldest, "true"},
    {"hbase.regions.slop", {1, 3}, {2, 4}, "0.001"},
    {"hbase.master.balancer.stochastic.minCostNeedBalance", kOldest, {2, 2}, "0.05"},
    {"hbase.master.balancer.stochastic.moveCost", kOldest, {1, 2}, "100"},
    {"hbase.master.balancer.stochastic.maxMovePercent", kOldest, {2, 3}, "0.25"},

    {"hbase.normalizer.period", kOldest, {1, 7}, "1800000"},
    {"hbase.table.normalization.enabled", kOldest, {1, 6}, "false", kFixed},
    {"hbase.table.normalization.enabled", {2, 0}, {2, 3}, "false", kFixed},
    {"hbase.normalizer.merge.min_region_age.days", kOldest, {1, 6}, "0", kFixed},
    {"hbase.normalizer.merge.min_region_age.days", {2, 0}, {2, 2}, "0", kFixed},
    {"hbase.normalizer.merge.min_region_size.mb", kOldest, {1, 6}, "0", kFixed},
    {"hbase.normalizer.merge.min_region_size.mb", {2, 0}, {2, 2}, "0", kFixed},
    {"hbase.normalizer.merge.merge_request_max_number_of_regions", kOldest, {2, 3}, "2", kFixed},
};

}  // namespace

std::optional<Version> parse_version(std::string_view text) {
  const std::vector<Version> last_of_each = {{0, 98}, {1, 7}, {2, 6}, kNewest};
  const std::string_view major_text = text.substr(0, text.find('.'));
  std::string_view minor_text = text.substr(std::min(text.size(), major_text.size() + 1));
  minor_text = minor_text.substr(0, minor_text.find_first_of(".-"));
  const std::int64_t major_number = to_integer(major_text).value_or(-1);
  if (major_number < 0 || major_number > kNewest.major_number) return std::nullopt;
  const Version last = last_of_each[major_number];
  if (lower_case(minor_text) == "x") return last;
  const std::int64_t minor_number = minor_text.empty() ? 0 : to_integer(minor_text).value_or(-1);
  const bool known = major_number == 0 ? minor_number == 94 || minor_number == 98
                                       : minor_number >= 0 && minor_number <= last.minor_number;
  return known ? std::optional(Version{last.major_number, static_cast<int>(minor_number)})
               : std::nullopt;
}

const VersionedDefault* find_versioned_default(std::string_view name, Version version) {
  const auto found = std::ranges::find_if(kDefaults, [&](const VersionedDefault& row) {
    return row.first <= version && version <= row.last && row.name == name;
  });
  return found == kDefaults.end() ? nullptr : &*found;
}

}  // namespace splitsim
