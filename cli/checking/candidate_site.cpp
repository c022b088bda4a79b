#include "cli/checking/candidate_site.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "input/site_file.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

double highest(const Study& study, int table, std::string_view figure) {
  double most = 0;
  for (const RunResult& run : study.runs)
    most = std::max(most, figure_of(run.summary_of(table), figure).value_or(0));
  return most;
}

}  // namespace

CandidateSite::CandidateSite(const std::string& path)
    : files_{{path}}, properties_(read_site_file({path}, files_)) {}

void CandidateSite::apply_to(Scenario& scenario) const {
  for (const auto& [name, definition] : properties_) {
    const auto [place, added] = scenario.site.try_emplace(name, definition);
    if (place->second.origin.line > 0) place->second = definition;
  }
  scenario.files.insert(scenario.files.end(), files_.begin(), files_.end());
}

std::vector<std::string> CandidateSite::note_changes(const Model& before, const Model& after) {
  std::map<std::pair<std::string, std::string>, std::string> old_values;
  for (const EffectiveSetting& setting : before.settings)
    old_values[{setting.scope, std::string(setting.declared.name)}] = setting.value;
  std::set<std::string> lines;
  for (const EffectiveSetting& setting : after.settings) {
    const std::string name(setting.declared.name);
    const std::string scope = setting.scope.empty() ? "cluster" : setting.scope;
    const auto old = old_values.find({setting.scope, name});
    const auto given = properties_.find(name);
    if (old != old_values.end() && old->second != setting.value) {
      reach_[name].takes_effect = true;
      lines.insert(fmt::format("{}: {} {} -> {}", scope, name, old->second, setting.value));
    }
    if (given == properties_.end()) continue;
    const auto in_site = before.scenario.site.find(name);
    const std::string site_value = in_site != before.scenario.site.end()
                                       ? in_site->second.value
                                       : std::string(setting.declared.default_value);
    if (!setting.masked) {
      reach_[name].takes_effect = true;
    } else if (given->second.value != site_value) {
      reach_[name].masked_by =
          fmt::format("{} of {} ({})", setting.masked_name, scope, setting.source);
      lines.insert(fmt::format("{}: {} stays {}, as the attribute {} masks it", scope, name,
                               setting.value, setting.masked_name));
    }
  }
  if (lines.empty()) return {"it changes no setting that the model reads"};
  return {lines.begin(), lines.end()};
}

void CandidateSite::refuse_masked_changes() const {
  for (const auto& [name, reach] : reach_) {
    if (reach.takes_effect || reach.masked_by.empty()) continue;
    throw InputError(properties_.at(name).origin,
                     fmt::format("{} is masked on every table, as by the attribute {}, so the "
                                 "check would test nothing of this change",
                                 name, reach.masked_by));
  }
}

std::vector<std::string> CandidateSite::review(const Model& before, const Model& after,
                                               const Study& study) {
  constexpr double kNear = 0.75;
  if (highest(study, -1, "writes") + highest(study, -1, "bulk_loaded_bytes") == 0)
    throw InputError({study.scenario_name}, "it has no writes, so it cannot test a site file");
  std::vector<std::string> lines;
  for (int table = 0; table < std::ssize(after.scenario.tables); ++table) {
    const std::int64_t from = before.tables[table].definition->settings.max_file_size.bytes;
    const std::int64_t to = after.tables[table].definition->settings.max_file_size.bytes;
    const double largest = highest(study, table, "largest_region_bytes");
    if (from == to || largest >= kNear * static_cast<double>(std::min(from, to))) continue;
    lines.push_back(fmt::format(
        "{}: no region came near either maximum, {} or {}; the largest reached {}, so this change "
        "is untested",
        after.tables[table].definition->name, print_bytes(from), print_bytes(to),
        print_bytes(largest)));
  }
  return lines;
}

}  // namespace splitsim
