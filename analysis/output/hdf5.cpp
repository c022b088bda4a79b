// The layout of run.h5, which docs/results.md describes.
#include <cmath>
#include <functional>

#include "analysis/decisions/comparison.h"
#include "analysis/output/event_rows.h"
#include "analysis/output/formats.h"
#include "analysis/output/hdf5_file.h"

namespace splitsim {
namespace {

// One dataset of a table whose columns are a group's members.
template <class Stored, class Rows, class Get>
void add_column(Hdf5File& file, const std::string& path, const Rows& rows, Get get) {
  std::vector<Stored> values;
  values.reserve(std::size(rows));
  for (const auto& row : rows) values.push_back(static_cast<Stored>(std::invoke(get, row)));
  file.add(path, values);
}

void add_summary(Hdf5File& file, const std::string& group, const Summary& summary) {
  file.add_group(group);
  for (std::size_t i = 0; i < summary.size(); ++i)
    file.set_attribute(group, std::string(figures()[i].name), summary[i].value_or(NAN));
}

void add_settings(Hdf5File& file, const std::string& group,
                  const std::vector<EffectiveSetting>& settings) {
  file.add_group(group);
  add_column<std::string>(file, group + "/name", settings,
                          [](const EffectiveSetting& setting) { return setting.declared.name; });
  add_column<std::string>(file, group + "/scope", settings, &EffectiveSetting::scope);
  add_column<std::string>(file, group + "/value", settings, &EffectiveSetting::value);
  add_column<std::string>(file, group + "/source", settings, &EffectiveSetting::source);
}

void add_series(Hdf5File& file, const std::string& group, const Timeline& timeline) {
  file.add_group(group);
  add_column<double>(file, group + "/time", timeline.time, to_seconds);
  file.add(group + "/table_regions", timeline.table_regions);
  file.add(group + "/table_store_bytes", timeline.table_store_bytes);
  file.add(group + "/table_writes", timeline.table_writes);
  file.add(group + "/table_failed_writes", timeline.table_failed_writes);
  file.add(group + "/hottest_server_share", timeline.hottest_server_share);
  file.add(group + "/server_regions", timeline.server_regions);
  file.add(group + "/server_store_bytes", timeline.server_store_bytes);
  file.add(group + "/server_writes", timeline.server_writes);
  file.add(group + "/server_memstore_bytes", timeline.server_memstore_bytes);
  file.add(group + "/server_compaction_queue", timeline.server_compaction_queue);
}

void add_events(Hdf5File& file, const std::string& group, const std::vector<EventRow>& rows) {
  file.add_group(group);
  for (const EventColumn& column : event_columns()) {
    const std::string path = group + "/" + std::string(column.name);
    if (column.type == EventColumn::Type::kSeconds) {
      add_column<double>(file, path, rows,
                         [&](const EventRow& row) { return std::get<double>(column.of(row)); });
    } else if (column.type == EventColumn::Type::kInteger) {
      add_column<std::int64_t>(file, path, rows, [&](const EventRow& row) {
        return std::get<std::int64_t>(column.of(row));
      });
    } else {
      add_column<std::string>(file, path, rows, [&](const EventRow& row) {
        return std::get<std::string_view>(column.of(row));
      });
    }
  }
}

void add_regions(Hdf5File& file, const std::string& group, const RunResult& run) {
  file.add_group(group);
  add_column<std::string>(file, group + "/table", run.regions, [&](const FinalRegion& region) {
    return run.tables[region.info->table].name;
  });
  add_column<std::string>(file, group + "/start_key", run.regions, [](const FinalRegion& region) {
    return print_key(region.info->range.start);
  });
  add_column<std::string>(file, group + "/end_key", run.regions, [](const FinalRegion& region) {
    return print_key(region.info->range.end);
  });
  add_column<std::int64_t>(file, group + "/server", run.regions, &FinalRegion::server);
  add_column<std::int64_t>(file, group + "/bytes", run.regions, &FinalRegion::bytes);
  add_column<double>(file, group + "/age", run.regions,
                     [](const FinalRegion& region) { return to_seconds(region.oldest_file_age); });
  add_column<std::int64_t>(file, group + "/files", run.regions, &FinalRegion::files);
  add_column<std::int64_t>(file, group + "/references", run.regions, &FinalRegion::references);
}

void add_format(Hdf5File& file) {
  file.set_attribute("/", "format", std::string("splitsim"));
  file.set_attribute("/", "format_version", std::int64_t{kFormatVersion});
}

// `root` ends in a slash.
void add_study(Hdf5File& file, const std::string& root, const Study& study,
               const Summary& medians) {
  file.set_attribute(root, "scenario", study.scenario_name);
  file.set_attribute(root, "seed", static_cast<std::int64_t>(study.runs[0].seed));
  add_column<std::string>(file, root + "tables", study.runs[0].tables, &TableResult::name);
  file.add(root + "warnings", all_warnings(study));
  add_settings(file, root + "settings", study.settings);
  add_summary(file, root + "summary", medians);
  file.add_group(root + "runs");
  for (std::size_t index = 0; index < study.runs.size(); ++index) {
    const RunResult& run = study.runs[index];
    const std::string group = root + "runs/" + std::to_string(index);
    file.add_group(group);
    file.set_attribute(group, "seed", static_cast<std::int64_t>(run.seed));
    add_summary(file, group + "/summary", run.summary);
    add_series(file, group + "/series", run.timeline);
    add_events(file, group + "/events", event_rows(run));
    add_regions(file, group + "/regions", run);
  }
}

}  // namespace

std::string to_hdf5(const Study& study) {
  Hdf5File file;
  add_format(file);
  add_study(file, "/", study, median_summary(study));
  return file.bytes();
}

std::string to_hdf5(const Comparison& comparison) {
  Hdf5File file;
  add_format(file);
  file.add_group("/variants");
  for (std::size_t index = 0; index < comparison.variants.size(); ++index) {
    const Variant& variant = comparison.variants[index];
    const std::string group = "/variants/" + std::to_string(index);
    file.add_group(group);
    file.set_attribute(group, "name", variant.name);
    add_study(file, group + "/", variant.first_run, variant.summary);
  }
  return file.bytes();
}

}  // namespace splitsim
