#include "cli/importing/miss_causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "sim/base/text.h"

namespace splitsim {
namespace {

bool differ(double one, double other, double share) {
  return std::abs(one - other) > share * std::max(std::abs(one), std::abs(other));
}

void add_changes(const Properties& before, const Properties& now, std::set<std::string>& names) {
  for (const auto& [one, other] : {std::pair(&before, &now), std::pair(&now, &before)}) {
    for (const auto& [name, definition] : *one) {
      const auto found = other->find(name);
      if (found == other->end() || found->second.value != definition.value) names.insert(name);
    }
  }
}

// A reference holds half of what it counts.
double held_bytes(const ImportedTable& table) {
  double bytes = 0;
  for (const ImportedRegion& region : table.regions) {
    bytes += region.listed.empty() && region.references > 0 ? region.bytes / 2 : region.bytes;
    for (const StoredFile& file : region.listed) bytes -= file.is_reference ? file.bytes / 2 : 0;
  }
  return bytes;
}

std::string unexplained(const Forecast& splits) {
  return splits.observed > splits.predicted ? "Regions split below their threshold: by an operator "
                                              "or a splitter, or under settings "
                                              "that the exports lack."
                                            : "Regions did not split above their threshold: splits "
                                              "were off or blocked, or the exports "
                                              "lack a setting.";
}

}  // namespace

MissCauses::MissCauses(const ImportedScenario& start, const Observed& observed, std::size_t table,
                       double predicted_rate)
    : table_(start.cluster.tables[table]), observed_(observed.tables[table]) {
  if (observed.end) change_ = changed_rules(start, *observed.end);
  if (change_.empty()) change_ = changed_writes(predicted_rate, observed.duration);
}

std::string MissCauses::changed_rules(const ImportedScenario& start,
                                      const ImportedScenario& end) const {
  std::set<std::string> names;
  if (start.has_site && end.has_site) add_changes(start.site, end.site, names);
  if (table_.is_described && observed_.later != nullptr && observed_.later->is_described) {
    const TableDescriptor& later = observed_.later->descriptor;
    add_changes(table_.descriptor.attributes, later.attributes, names);
    for (const FamilyDescriptor& family : table_.descriptor.families) {
      const auto found = std::ranges::find(later.families, family.name, &FamilyDescriptor::name);
      if (found != later.families.end()) add_changes(family.values, found->values, names);
    }
  }
  for (const auto& [name, on] : end.switches) {
    const auto earlier = start.switches.find(name);
    if (on != (earlier == start.switches.end() || earlier->second))
      names.insert("the " + name + " switch");
  }
  if (start.cluster.knows_all_servers && end.cluster.knows_all_servers &&
      start.cluster.servers.size() != end.cluster.servers.size())
    names.insert("the number of servers");
  return names.empty() ? ""
                       : fmt::format("The later exports differ in {}.", fmt::join(names, ", "));
}

std::string MissCauses::changed_writes(double predicted_rate, Time duration) const {
  if (observed_.bulk_loaded_files > 0)
    return fmt::format("Bulk loads added {}, which no counter foretells.",
                       counted(observed_.bulk_loaded_files, "file"));
  if (!table_.writes.rate)
    return "The earlier exports give no write rate, so none was simulated. Add two status "
           "'detailed' with their times.";
  if (observed_.rate && differ(*observed_.rate, predicted_rate, 0.1))
    return fmt::format(
        "The write rate changed: it was {:.4g} a second, where {:.4g} were simulated.",
        *observed_.rate, predicted_rate);
  if (observed_.merges > 0)
    return fmt::format("Merges took away {}.", counted(observed_.merges, "region"));
  if (observed_.later == nullptr || observed_.bytes.empty()) return "";
  const double growth = held_bytes(*observed_.later) - held_bytes(table_);
  const double implied = predicted_rate * table_.stored_bytes_per_write() * to_seconds(duration);
  if (!differ(growth, implied, 0.2)) return "";
  return fmt::format(
      "The stores {} by {}, where the writes imply {}: {}.", growth < 0 ? "shrank" : "grew",
      print_bytes(std::abs(growth)), print_bytes(implied),
      table_.writes.bytes_basis.assumed ? "the size of a write was assumed"
      : growth < implied
          ? "writes were smaller, or data expired, was overwritten or is still in memory"
          : "writes were larger, or data was bulk loaded");
}

std::string MissCauses::of_table(const Forecast& forecast) const {
  if (!change_.empty()) return change_;
  if (forecast.is_within_runs())
    return "Chance: some runs did the same. Each region's jitter and memstore are unknown, and are "
           "drawn.";
  if (forecast.figure->unit == Unit::kSeconds)
    return "The exports do not show each region's jitter and memstore, which time its split.";
  if (forecast.figure->unit == Unit::kBytes)
    return "Splits came at other moments, and until its compaction each daughter counts its "
           "parent's files in full.";
  if (table_.writes.appended_basis.assumed && observed_.later != nullptr &&
      observed_.later->writes.appended)
    return "The writes were assumed to spread, and are appended.";
  if (observed_.later == nullptr)
    return "The write rate or the settings changed, or splits were forced; later exports would "
           "tell.";
  return unexplained(forecast);
}

std::string MissCauses::of_region(std::size_t region, const Forecast& splits,
                                  double predicted_bytes) const {
  if (!change_.empty()) return change_;
  if (observed_.bytes.empty())
    return "Its share of the writes changed, or a split was forced or blocked; later sizes would "
           "tell.";
  if (differ(observed_.bytes[region], predicted_bytes, 0.15) &&
      (observed_.bytes[region] > predicted_bytes) == (splits.observed > splits.predicted)) {
    return fmt::format(
        "Its keys hold {}, where {} were predicted: its share of the writes changed.",
        print_bytes(observed_.bytes[region]), print_bytes(predicted_bytes));
  }
  return std::abs(splits.observed - splits.predicted) <= splits.observed / 4
             ? "Its data is as predicted, but the splits fell at other sizes or keys."
             : unexplained(splits);
}

}  // namespace splitsim
