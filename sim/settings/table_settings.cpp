#include "sim/settings/table_settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/text.h"
#include "sim/settings/family_settings.h"
#include "sim/settings/setting_reader.h"

namespace splitsim {
namespace {

// A size that a dedicated attribute overrides if it is above 0.
SourcedSize read_size(const SettingReader& table, const Setting& attribute, const Setting& setting,
                      const Setting& least, bool sanity_checks) {
  const std::int64_t minimum = table.int64(least);
  const std::int64_t own = read_size_attribute(table.descriptor_only(), attribute);
  const std::int64_t general = table.int64(setting, 1);
  if (own > 0) table.override_last(attribute.name, std::to_string(own));
  const std::string_view name = own >= 0 ? attribute.name : setting.name;
  if (sanity_checks && (own >= 0 ? own : general) < minimum) {
    table.refuse_table(name, fmt::format("HBase refuses a table with less than {} bytes here ({})",
                                         minimum, least.name));
  }
  const std::string_view used = own > 0 ? attribute.name : setting.name;
  return {own > 0 ? own : general, fmt::format("{}, {}", used, table.source_of(used))};
}

bool read_switch_attribute(const SettingReader& table, const Setting& attribute) {
  return lower_case(table.descriptor_only().text(attribute)) == "true";
}

double read_family_flush_bound(const SettingReader& table, std::int64_t flush_size,
                               std::size_t families) {
  const std::string own =
      table.descriptor_only().text({"FLUSH_POLICY", "", "Beats the setting below."});
  const std::string general =
      table.text({"hbase.regionserver.flush.policy", "FlushAllLargeStoresPolicy",
                  "`FlushAllStoresPolicy` flushes all families together."});
  const std::int64_t least =
      table.int64({"hbase.hregion.percolumnfamilyflush.size.lower.bound.min", "16777216",
                   "A flush takes only the families above this, or above the flush size over the "
                   "number of families."});
  const std::int64_t bound = table.descriptor_only().int64_or(
      {"hbase.hregion.percolumnfamilyflush.size.lower.bound", "",
       "Replaces that bound. It works only as a table attribute."},
      std::max(least, table.version() < Version{2, 0}
                          ? 0
                          : flush_size / static_cast<std::int64_t>(families)));
  const bool all_together =
      simple_class_name(own.empty() ? general : own) == "FlushAllStoresPolicy";
  return all_together || families == 1 ? 0 : static_cast<double>(bound);
}

}  // namespace

TableSettings read_table_settings(const SettingReader& table,
                                  const std::vector<FamilyDescriptor>& families) {
  const bool checks =
      table.flag({"hbase.table.sanity.checks", "true", "Refuse tables with unreasonable values."});
  TableSettings settings{};

  settings.flush_size = read_size(
      table, {"MEMSTORE_FLUSHSIZE", "", "Beats the flush size below. Takes units, as in `256MB`."},
      {"hbase.hregion.memstore.flush.size", "134217728",
       "Heap bytes of memstore above which a region flushes."},
      {"hbase.hregion.memstore.flush.size.limit", "1048576",
       "The least flush size that passes the sanity checks."},
      checks);
  settings.blocking_memstore =
      static_cast<double>(settings.flush_size.bytes) *
      static_cast<double>(table.int64({"hbase.hregion.memstore.block.multiplier", "4",
                                       "A region refuses writes above this many flush sizes."},
                                      1));
  settings.family_flush_bound =
      read_family_flush_bound(table, settings.flush_size.bytes, families.size());
  const int interval =
      table.int32({"hbase.regionserver.optionalcacheflushinterval", "3600000",
                   "Milliseconds after which an edit is flushed anyway; 0 for never."});
  settings.flush_interval = interval > 0 ? interval * kMillisecond : kNever;
  settings.flush_per_changes =
      static_cast<double>(table.int64({"hbase.regionserver.flush.per.changes", "30000000",
                                       "Batches after which a region is flushed anyway."},
                                      1));
  settings.preclose_flush_bytes = static_cast<double>(table.int64(
      {"hbase.hregion.preclose.flush.size", "5242880",
       "A closing region with more memstore data than this flushes once while it still serves."}));
  settings.compaction_enabled = read_switch_attribute(
      table, {"COMPACTION_ENABLED", "true", "Anything but true stops the table's compactions."});

  settings.compact_after_bulk_load =
      table.flag({"hbase.compaction.after.bulkload.enable", "true",
                  "A bulk load asks for a compaction of each store that needs one."});
  settings.merge_enabled = read_switch_attribute(
      table, {"MERGE_ENABLED", "true", "Anything but true makes the Master refuse every merge."});

  settings.max_file_size =
      read_size(table, {"MAX_FILESIZE", "", "Beats the maximum below. Takes units, as in `20GB`."},
                kMaxFileSize,
                {"hbase.hregion.max.filesize.limit", "2097152",
                 "The least maximum that passes the sanity checks."},
                checks);
  settings.split_enabled = read_switch_attribute(
      table, {"SPLIT_ENABLED", "true", "Anything but true makes the Master refuse every split."});
  settings.split_on_sum_of_stores = table.flag(
      {"hbase.hregion.split.overallfiles", "false",
       "Compare the sum of a region's stores with the threshold, in place of the largest store."});
  settings.split_despite_blocking_files =
      table.flag({"hbase.hregion.split.ignore.blocking.enabled", "false",
                  "Split even while a store is at the blocking count."});

  for (const FamilyDescriptor& family : families) {
    settings.families.push_back(read_family_settings(table.within(family.values, family.name),
                                                     family, settings.flush_size.bytes, checks));
  }
  return settings;
}

}  // namespace splitsim
