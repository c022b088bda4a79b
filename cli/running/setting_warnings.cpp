#include "cli/running/setting_warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "sim/base/text.h"

namespace splitsim {
namespace {

// A setting bears on flushes, compactions, splits or placement if its name has one of these...
constexpr std::array kBearing = {
    "flush",          "compact",      "split",        "memstore",   "balanc",  "normaliz",
    "hstore.",        "hregion.",     "mob",          "bulkload",   "rsgroup", "region_replication",
    "region.replica", "regions.slop", "keep_deleted", "assignment", "quota",   "compression",
    "block_encoding", "durability",   "wal.provider"};
// ...and none of these.
constexpr std::array kHarmless = {"splitlog",
                                  "wal.split",
                                  "split.wal",
                                  "hlog.split",
                                  "log.split",
                                  "max.splitters",
                                  "logflush",
                                  "cachecompacted",
                                  "checksum",
                                  "mslab.chunksize",
                                  "chunkpool",
                                  "staging",
                                  "hstore.flush.retries",
                                  "client.",
                                  "rest.",
                                  "thrift",
                                  "metrics",
                                  "snapshot",
                                  "codec",
                                  "thread.split",
                                  "zookeeper"};

bool bears_on_the_model(std::string_view name, const Definition& definition) {
  const std::string lower = lower_case(name);
  const auto named = [&lower](const char* piece) { return lower.find(piece) != std::string::npos; };
  const bool is_hbase = lower.starts_with("hbase.") || lower.find('.') == std::string::npos;
  const std::string value = lower_case(trim(definition.value));
  const bool turned_off =
      value == "none" || value == "use_default" || (value == "false" && !named("enable"));
  return is_hbase && !turned_off && std::ranges::any_of(kBearing, named) &&
         std::ranges::none_of(kHarmless, named);
}

std::optional<std::string> near_miss(const std::string& name,
                                     const std::vector<std::string>& known) {
  return nearest(name, known, name.size() > 12 ? 2 : name.size() > 4 ? 1 : 0);
}

class Reviewer {
 public:
  Reviewer(const std::vector<EffectiveSetting>& modelled, Version version,
           std::vector<std::string>& warnings)
      : version_(version), warnings_(warnings) {
    for (const EffectiveSetting& setting : modelled) {
      known_.emplace_back(setting.declared.name);
      depth_[known_.back()] =
          std::max(depth_[known_.back()], setting.scope.empty()                          ? 0
                                          : setting.scope.find('/') == std::string::npos ? 1
                                                                                         : 2);
      if (setting.only_in_descriptor) only_in_descriptor_.emplace(setting.declared.name);
    }
  }

  // `depth` is 0 for the site, 1 for a table and 2 for a family.
  void review(const Properties& properties, int depth) {
    for (const auto& [name, definition] : properties) {
      const std::string place = definition.origin.short_text();
      const VersionedDefault* versioned = find_versioned_default(name, version_);
      if (versioned != nullptr && versioned->fixed && versioned->value != definition.value) {
        warnings_.push_back(fmt::format("{}: HBase {} ignores {}", place, version_.text(), name));
      } else if (const auto found = depth_.find(name); found != depth_.end()) {
        if (found->second < depth ||
            (found->second > depth && only_in_descriptor_.contains(name))) {
          constexpr std::array kPlaces = {"the site's settings", "a table's attributes",
                                          "a family's attributes"};
          warnings_.push_back(fmt::format("{}: HBase ignores {} here; it belongs in {}", place,
                                          name, kPlaces.at(found->second)));
        } else if (name.ends_with(".class") || name.ends_with(".controller")) {
          review_class(name, definition);
        }
      } else if (const auto near = near_miss(name, known_)) {
        warnings_.push_back(
            fmt::format("{}: HBase ignores the unknown setting {}; did you mean {}?", place,
                        in_quotes(name), *near));
      } else if (name == "COMPRESSION" || name == "DATA_BLOCK_ENCODING") {
        if (bears_on_the_model(name, definition))
          warnings_.push_back(fmt::format(
              "{}: {} is modelled only through the family's compression_ratio", place, name));
      } else if (bears_on_the_model(name, definition)) {
        unmodelled_[definition.origin.line > 0 ? place.substr(0, place.rfind(':')) : "--set"]
            .push_back(name);
      }
    }
  }

  void finish() {
    for (const auto& [source, names] : unmodelled_) {
      warnings_.push_back(fmt::format("{}: not modelled, and so without effect here: {}", source,
                                      fmt::join(names, ", ")));
    }
  }

 private:
  void review_class(const std::string& name, const Definition& definition) {
    constexpr std::array kModelled = {"ExploringCompactionPolicy",
                                      "RatioBasedCompactionPolicy",
                                      "PressureAwareCompactionThroughputController",
                                      "StochasticLoadBalancer",
                                      "SimpleLoadBalancer",
                                      "DefaultLoadBalancer",
                                      "NoLimitThroughputController",
                                      "NoLimitCompactionThroughputController"};
    if (std::ranges::count(kModelled, simple_class_name(trim(definition.value))) > 0) return;
    warnings_.push_back(fmt::format("{}: {} is {}, which is not modelled; the default is used",
                                    definition.origin.short_text(), name,
                                    in_quotes(definition.value)));
  }

  Version version_;
  std::vector<std::string>& warnings_;
  std::vector<std::string> known_;
  std::map<std::string, int> depth_;
  std::set<std::string, std::less<>> only_in_descriptor_;
  std::map<std::string, std::vector<std::string>> unmodelled_;  // by file
};

}  // namespace

bool is_warned_of(const std::string& name, const Definition& definition,
                  const std::vector<std::string>& modelled) {
  return bears_on_the_model(name, definition) || near_miss(name, modelled);
}

std::vector<std::string> setting_warnings(const Scenario& scenario,
                                          const std::vector<EffectiveSetting>& effective,
                                          const std::vector<EffectiveSetting>& modelled) {
  std::vector<std::string> warnings;
  Reviewer reviewer(modelled, scenario.version, warnings);
  reviewer.review(scenario.site, 0);
  const auto review = [&reviewer](const TableDescriptor& table) {
    reviewer.review(table.attributes, 1);
    for (const FamilyDescriptor& family : table.families) reviewer.review(family.values, 2);
  };
  for (const TableSpec& table : scenario.tables) review(table.descriptor);
  for (const ActionSpec& action : scenario.actions) review(action.changes);
  reviewer.finish();
  for (const EffectiveSetting& setting : effective) {
    if (!setting.masked || setting.masked->line > 0) continue;
    warnings.push_back(fmt::format("{} has no effect on {}, whose attribute {} ({}) masks it",
                                   setting.masked->text(), setting.scope, setting.masked_name,
                                   setting.source));
  }
  return warnings;
}

}  // namespace splitsim
