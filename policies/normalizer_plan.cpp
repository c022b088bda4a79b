#include "policies/normalizer_plan.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "sim/base/text.h"

namespace splitsim {

double NormalizerRules::average(std::int64_t megabytes, std::size_t regions) const {
  if (target_megabytes > 0) return static_cast<double>(target_megabytes);
  return static_cast<double>(megabytes) /
         (target_count > 0 ? static_cast<double>(target_count) : static_cast<double>(regions));
}

std::string NormalizerRules::explain_average(double megabytes) const {
  if (target_megabytes > 0)
    return fmt::format("NORMALIZER_TARGET_REGION_SIZE_MB = {}", target_megabytes);
  const std::string size = print_bytes(megabytes * kMegabyte);
  if (target_count > 0)
    return fmt::format("NORMALIZER_TARGET_REGION_COUNT = {}, which makes {} a region", target_count,
                       size);
  return fmt::format(
      "the table's mean region size of {}, as NORMALIZER_TARGET_REGION_SIZE_MB is unset", size);
}

NormalizerRules read_normalizer_rules(const SettingReader& table) {
  const SettingReader own = table.descriptor_only();
  const bool for_all =
      table.flag({"hbase.table.normalization.enabled", "false",
                  "Whether tables take part in normalizing unless they say otherwise."});
  const std::string opted = own.text({"NORMALIZATION_ENABLED", "", "Whether this table does."});
  const std::int64_t old_target =
      own.int64({"NORMALIZER_TARGET_REGION_SIZE", "0", "The old name of the next attribute."});
  const int old_least_regions =
      table.int32({"hbase.normalizer.min.region.count", "3",
                   "The old name of `hbase.normalizer.merge.min.region.count`."});
  return {
      .enabled = table.version().has_normalizer() &&
                 (opted.empty() ? for_all : lower_case(opted) == "true"),
      .splits = table.flag({"hbase.normalizer.split.enabled", "true",
                            "The normalizer splits regions of over twice its target."}),
      .merges = table.flag({"hbase.normalizer.merge.enabled", "true",
                            "It merges neighbours that together are within its target."}),
      .target_megabytes = own.int64_or({"NORMALIZER_TARGET_REGION_SIZE_MB", "",
                                        "That target, if above 0. Otherwise it is the mean size."},
                                       old_target),
      .target_count = own.int64({"NORMALIZER_TARGET_REGION_COUNT", "0",
                                 "Or, if above 0, the table's size over this count."}),
      .least_regions = table.int64_or(
          {"hbase.normalizer.merge.min.region.count", "",
           "It merges nothing in a table of fewer regions. Default: the old name's value."},
          old_least_regions),
      .least_age =
          kDay * std::min(100'000, table.int32({"hbase.normalizer.merge.min_region_age.days", "3",
                                                "It merges no younger region."},
                                               0)),
      .least_megabytes = table.int64(
          {"hbase.normalizer.merge.min_region_size.mb", "1", "It merges no smaller region."}, 0),
      .most_in_merge = table.int64({"hbase.normalizer.merge.merge_request_max_number_of_regions",
                                    "100", "The most regions in one merge."},
                                   2),
      .merges_up_to_average = table.version() >= Version{2, 4},
  };
}

bool may_merge(const SizedRegion& region, const NormalizerRules& rules) {
  return region.open && region.age > rules.least_age && region.megabytes >= rules.least_megabytes;
}

std::vector<NormalizerPlan> plan_normalization(std::span<const SizedRegion> regions,
                                               const NormalizerRules& rules, double average) {
  std::vector<NormalizerPlan> plans;
  for (std::size_t i = 0; rules.splits && i < regions.size(); ++i) {
    if (regions[i].open && static_cast<double>(regions[i].megabytes) > 2 * average)
      plans.push_back({i, i + 1});
  }
  const auto limit = static_cast<std::int64_t>(rules.merges_up_to_average ? std::floor(average)
                                                                          : std::ceil(average) - 1);
  if (!rules.merges || std::cmp_less(regions.size(), rules.least_regions) ||
      limit < rules.least_megabytes)
    return plans;

  for (std::size_t first = 0; first < regions.size();) {
    std::size_t end = first;
    for (std::int64_t sum = 0; end < regions.size() && may_merge(regions[end], rules);
         sum += regions[end++].megabytes) {
      const std::int64_t size = regions[end].megabytes;
      const std::size_t members = end - first;
      const bool fits =
          (size == 0 || sum + size <= limit) && std::cmp_less(members, rules.most_in_merge);
      if (members > 0 && !(members == 1 && sum == 0) && !fits) break;
    }
    if (end - first > 1) plans.push_back({first, end});
    first = std::max(end, first + 1);
  }
  return plans;
}

}  // namespace splitsim
