#include "sim/settings/family_settings.h"

#include <algorithm>

#include "sim/base/text.h"
#include "sim/settings/descriptor_values.h"
#include "sim/settings/server_settings.h"

namespace splitsim {
namespace {

void read_retention(const SettingReader& own, bool sanity_checks, FamilySettings& settings) {
  settings.max_versions =
      own.int32({"VERSIONS", "1", "Versions of a cell that survive a flush or compaction."}, 1);
  settings.min_versions =
      own.int32({"MIN_VERSIONS", "0", "Versions that survive even when expired."}, 0);
  if (sanity_checks && settings.min_versions > settings.max_versions) {
    own.refuse_table("MIN_VERSIONS", "HBase refuses more than VERSIONS");
  }
  const auto ttl = parse_descriptor_ttl(
      own.text({"TTL", "FOREVER", "Seconds that a cell lives, or words such as `90 DAYS`."}));
  if (!ttl || (sanity_checks && *ttl <= 0)) {
    own.reject(
        "TTL",
        "HBase wants 1 to 2147483647 seconds, FOREVER, or whole DAYS, HOURS, MINUTES and SECONDS");
  }
  settings.ttl = *ttl == kTtlForever || *ttl == -1 ? kNever : *ttl * kSecond;
}

HFileFormat read_format(const SettingReader& own, double compression_ratio, bool sanity_checks) {
  const std::int64_t block =
      read_size_attribute(own, {"BLOCKSIZE", "65536", "Bytes at which a data block ends."});
  if (block < 1 || (sanity_checks && (block < kKilobyte || block > 16 * kMegabyte))) {
    own.refuse_table("BLOCKSIZE", "HBase wants 1 KB to 16 MB");
  }
  const std::string bloom = lower_case(own.text(
      {"BLOOMFILTER", "ROW", "`NONE`, `ROW` or `ROWCOL`; a filter adds about 1.2 bytes a key."}));
  if (bloom != "none" && !bloom.starts_with("row"))
    own.reject("BLOOMFILTER", "HBase wants NONE, ROW or ROWCOL");
  const BloomFilter filter = bloom == "rowcol" ? BloomFilter::kPerCell : BloomFilter::kPerRow;
  return {static_cast<double>(block), bloom == "none" ? BloomFilter::kNone : filter,
          compression_ratio};
}

std::int64_t pinned_or(const SettingReader& family, const Setting& setting,
                       std::int64_t in_old_releases) {
  return family.version().pins_compaction_sizes() ? family.int64(setting)
                                                  : family.int64_or(setting, in_old_releases);
}

CompactionRules read_compaction_rules(const SettingReader& family, std::int64_t flush_size) {
  const std::string policy =
      family.text({"hbase.hstore.defaultengine.compactionpolicy.class", "ExploringCompactionPolicy",
                   "Or `RatioBasedCompactionPolicy`."});
  const int threshold =
      family.int32({"hbase.hstore.compactionThreshold", "3", "The old name of the next setting."});
  return {
      .exploring = simple_class_name(policy) != "RatioBasedCompactionPolicy",
      .min_files = static_cast<int>(
          std::clamp<std::int64_t>(family.int64_or({"hbase.hstore.compaction.min", "",
                                                    "The fewest files in a minor compaction, at "
                                                    "least 2. Default: the old name's value."},
                                                   threshold),
                                   2, 2147483647)),
      .max_files =
          family.int32({"hbase.hstore.compaction.max", "10", "The most files in a compaction."}, 1),
      .min_size = pinned_or(family,
                            {"hbase.hstore.compaction.min.size", "134217728",
                             "A selection below this many bytes skips the ratio test."},
                            flush_size),
      .max_size = family.int64({"hbase.hstore.compaction.max.size", "9223372036854775807",
                                "The most bytes in a minor compaction."}),
      .ratio = family.real({"hbase.hstore.compaction.ratio", "1.2",
                            "A file may be this many times the rest of its selection."}),
  };
}

}  // namespace

std::int64_t read_size_attribute(const SettingReader& descriptor, const Setting& attribute) {
  const std::string text = descriptor.text(attribute);
  if (text.empty()) return -1;
  const auto bytes = parse_descriptor_size(text);
  if (!bytes || (*bytes == 0 && text.find_first_of("123456789") != std::string::npos)) {
    descriptor.reject(
        attribute.name,
        "HBase reads only whole numbers of TB, GB, MB, KB and B, as in \"1GB 512MB\"");
  }
  return *bytes;
}

FamilySettings read_family_settings(const SettingReader& family, const FamilyDescriptor& descriptor,
                                    std::int64_t flush_size, bool sanity_checks) {
  FamilySettings settings{};
  settings.name = descriptor.name;
  read_retention(family.descriptor_only(), sanity_checks, settings);
  settings.format = read_format(family.descriptor_only(), descriptor.compression_ratio.value_or(1),
                                sanity_checks);
  settings.drop_expired_files =
      family.flag({"hbase.store.delete.expired.storefile", "true",
                   "Drop wholly expired files when a compaction is selected."});
  settings.blocking_files =
      family.int32({"hbase.hstore.blockingStoreFiles", "16",
                    "At this many files a store blocks splits; above it, flushes wait."},
                   1);

  settings.compaction = read_compaction_rules(family, flush_size);
  settings.off_peak_ratio =
      family.real({"hbase.hstore.compaction.ratio.offpeak", "5.0", "The ratio in off-peak hours."});
  settings.off_peak_max_size =
      family.int64_or({"hbase.hstore.compaction.max.size.offpeak", "",
                       "The most bytes in off-peak hours. Default: as at other times."},
                      settings.compaction.max_size);
  settings.off_peak = read_off_peak_hours(family);
  settings.major_period = std::max<Time>(
      0, family.milliseconds({"hbase.hregion.majorcompaction", "604800000",
                              "Milliseconds between major compactions; 0 for none."}));
  settings.major_jitter =
      std::clamp(family.real({"hbase.hregion.majorcompaction.jitter", "0.5",
                              "The share by which that period varies either way."}),
                 0.0F, 1.0F);
  const int files = family.version() < Version{0, 98} ? settings.compaction.min_files
                                                      : settings.compaction.max_files;
  settings.long_compaction_bytes = pinned_or(
      family,
      {"hbase.regionserver.thread.compaction.throttle", "2684354560",
       "A compaction of more input bytes needs a long thread."},
      static_cast<std::int64_t>(std::min(0x1p62, 2.0 * files * static_cast<double>(flush_size))));
  settings.checker_multiplier =
      family.int32({"hbase.server.compactchecker.interval.multiplier", "1000",
                    "The checker looks at a store once in this many ticks."},
                   1);
  settings.close_check_bytes =
      family.int32({"hbase.hstore.close.check.interval", "10000000",
                    "A compaction notices after this many bytes that its region is closing."});
  settings.close_check_period = family.milliseconds(
      {"hbase.hstore.close.check.time.interval", "10000", "Or after this many milliseconds."});
  return settings;
}

}  // namespace splitsim
