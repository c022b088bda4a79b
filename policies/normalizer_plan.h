// HBase's SimpleRegionNormalizer: which regions of a table to split and merge, from their sizes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/settings/setting_reader.h"

namespace splitsim {

struct NormalizerRules {
  bool enabled;
  bool splits;
  bool merges;
  std::int64_t target_megabytes;
  std::int64_t target_count;
  std::int64_t least_regions;
  Time least_age;
  std::int64_t least_megabytes;
  std::int64_t most_in_merge;
  bool merges_up_to_average;  // or only below it, as old releases do

  // The size that it aims at, given the table's.
  double average(std::int64_t megabytes, std::size_t regions) const;
  // The setting behind that size, with its value.
  std::string explain_average(double megabytes) const;
};

// `table` must see the table's descriptor.
NormalizerRules read_normalizer_rules(const SettingReader& table);

struct SizedRegion {
  std::int64_t megabytes;  // -1 until its server has reported it
  Time age;
  bool open;
};

// The regions from `first` up to `end`: one to split, or several to merge.
struct NormalizerPlan {
  std::size_t first;
  std::size_t end;
};

bool may_merge(const SizedRegion& region, const NormalizerRules& rules);

// `regions` are in key order. Splits come first.
std::vector<NormalizerPlan> plan_normalization(std::span<const SizedRegion> regions,
                                               const NormalizerRules& rules, double average);

}  // namespace splitsim
