#include "policies/size_survey.h"

#include <algorithm>
#include <utility>

#include "sim/server/region_server.h"

namespace splitsim {
namespace {

void note_extremes(SizeOverview& overview, const SizedRegion& region,
                   const NormalizerRules& rules) {
  overview.largest = std::max(overview.largest, region.megabytes);
  if (may_merge(region, rules))
    overview.smallest_mergeable = std::min(overview.smallest_mergeable, region.megabytes);
}

}  // namespace

void SizeOverview::add(const SizeOverview& other) {
  megabytes += other.megabytes;
  regions += other.regions;
  largest = std::max(largest, other.largest);
  smallest_mergeable = std::min(smallest_mergeable, other.smallest_mergeable);
}

SizedRegion size_up(const RegionServer& server, const RegionReport& report, bool open) {
  const Time period = server.settings().report_period;
  const bool reported = report.opened <= std::max<Time>(0, server.now() - period) ||
                        report.opened <= server.chore(period).last_until(server.now());
  return {reported ? report.megabytes() : -1, server.now() - report.created, open};
}

void SizeSurvey::update(RegionServer& server, const RulesByTable& rules, bool afresh) {
  const std::size_t changes = 2 * server.retirements() + server.reports().size();
  if (std::exchange(comings_and_goings_, changes) != changes || afresh ||
      server.now() > holds_until_ || server.resizes().size() > server.reports().size()) {
    read_all(server, rules);
  } else {
    for (const Resize& resize : server.resizes()) {
      const RegionReport& report = server.reports()[resize.slot];
      if (rules[report.table] == nullptr) continue;
      SizeOverview& overview = *std::ranges::find(overviews_, report.table, &SizeOverview::table);
      overview.megabytes += resize.added_megabytes;
      note_extremes(overview, size_up(server, report, true), *rules[report.table]);
    }
  }
  server.resizes().clear();
}

void SizeSurvey::read_all(const RegionServer& server, const RulesByTable& rules) {
  overviews_.clear();
  holds_until_ = kNever;
  for (const RegionReport& report : server.reports()) {
    const NormalizerRules* own = rules[report.table];
    if (own == nullptr) continue;
    if (overviews_.empty() || overviews_.back().table != report.table)
      overviews_.push_back({report.table});
    const SizedRegion region = size_up(server, report, true);
    overviews_.back().megabytes += region.megabytes;
    ++overviews_.back().regions;
    note_extremes(overviews_.back(), region, *own);
    if (region.megabytes < 0) holds_until_ = -kNever;
    if (region.age <= own->least_age)
      holds_until_ = std::min(holds_until_, report.created + own->least_age);
  }
}

}  // namespace splitsim
