#include "input/exports/table_writes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "input/exports/counters.h"
#include "input/exports/write_shares.h"
#include "input/exports/write_sizes.h"
#include "input/limits.h"

namespace splitsim {
namespace {

// The mean rate in each hour of the day. Empty unless short intervals cover nearly all of them.
std::vector<double> hourly_rates(const std::vector<WriteInterval>& intervals, Time utc_offset) {
  constexpr int kHours = 24;
  constexpr Time kLongestInterval = 9 * kHour;
  std::vector<double> rates(kHours);
  std::array<double, kHours> covered{};
  for (const WriteInterval& interval : intervals) {
    if (interval.to - interval.from > kLongestInterval) continue;
    for (Time from = interval.from + utc_offset; from < interval.to + utc_offset;) {
      const Time to = std::min(interval.to + utc_offset, from - from % kHour + kHour);
      rates[from / kHour % kHours] += interval.rate * to_seconds(to - from);
      covered.at(from / kHour % kHours) += to_seconds(to - from);
      from = to;
    }
  }
  if (std::ranges::count(covered, 0.0) > 2) return {};
  for (int hour = 0; hour < kHours; ++hour) rates[hour] /= std::max(1e-9, covered.at(hour));
  for (int hour = kHours; hour < 3 * kHours; ++hour) {
    if (covered.at(hour % kHours) == 0) rates[hour % kHours] = rates[(hour - 1) % kHours];
  }
  return rates;
}

void set_rate(const CounterSeries& series, const MeasuredRates& measured, Time utc_offset,
              TableWrites& writes) {
  writes.intervals = measured.intervals;
  writes.is_partial = measured.is_partial;
  const Time span = series.rounds.back().time - series.rounds.front().time;
  const double total = writes.in_all_intervals();
  double rate = total / to_seconds(span);
  writes.daily = total > 0 ? hourly_rates(writes.intervals, utc_offset) : std::vector<double>();
  const double daily_mean = std::accumulate(writes.daily.begin(), writes.daily.end(), 0.0) / 24;
  if (daily_mean > 0) rate = daily_mean;
  if (daily_mean == 0) writes.daily.clear();
  for (double& factor : writes.daily) factor /= rate;
  writes.rate = std::min(rate, limits::kWritesPerSecond);
  writes.rate_basis = {fmt::format("{} of {} over {}",
                                   counted(static_cast<double>(series.rounds.size()), "reading"),
                                   name_of(series.kind), print_duration(span))};
  if (measured.estimated > 0) {
    writes.rate_basis.text += fmt::format("; {} began anew, and took the rate from before",
                                          counted(measured.estimated, "counter"));
  }
  if (series.kind == SnapshotKind::kListRegions)
    writes.rate_basis = {"all requests of list_regions are writes; status 'detailed' tells", true};
  if (measured.is_partial)
    writes.rate_basis = {"regions without counters are like the rest; status 'detailed' has all",
                         true};
}

void read_counters(const CounterSeries& series, Time utc_offset, ImportedTable& table) {
  MeasuredRates measured = measure_rates(series, table.regions);
  if (series.is_timed && series.rounds.size() > 1)
    set_rate(series, measured, utc_offset, table.writes);
  share_writes(series, std::move(measured.shares), table);
}

// Without timed counters. The logs may be those of only some servers.
void read_rate_from_log(const LoggedFlushes& flushes, ImportedTable& table) {
  constexpr std::size_t kFewest = 3;
  const Time span = flushes.last - flushes.first;
  if (flushes.all.size() < kFewest || span < kMinute) return;
  double seen = 0;
  for (const ImportedRegion& region : table.regions)
    seen += flushes.regions.contains(region.id) ? region.share : 0;
  if (seen < 0.01) return;
  table.writes.rate = std::min(limits::kWritesPerSecond, flushes.cells / to_seconds(span) / seen);
  table.writes.rate_basis = {
      fmt::format("each write is one of the cells that the logs show flushed in {}; two status "
                  "'detailed' with their times would tell",
                  print_duration(span)),
      true};
}

void report_times(const Sightings& sightings, Findings& findings) {
  const auto& snapshots = sightings.snapshots();
  const auto is_status = [](const Snapshot* each) { return each->kind == SnapshotKind::kStatus; };
  const bool several = std::ranges::count_if(snapshots, is_status) > 1;
  const Snapshot* last = nullptr;
  for (const Snapshot* snapshot : snapshots) {
    if (!is_status(snapshot)) continue;
    const auto& taken = snapshot->taken;
    const std::string place = snapshot->origin.text();
    if (several && !taken) {
      findings.add("no time", [&] {
        return place + ": a status carries none, so this one gives no rate; add --time FILE=TIME";
      });
    } else if (taken && taken->lacks_zone) {
      findings.add("no zone", [&] { return place + ": its time is taken as UTC"; });
    } else if (taken && last != nullptr && last->taken &&
               last->taken->since_epoch == taken->since_epoch) {
      findings.add("no time", [&] {
        return place + ": this status has the time of " + last->origin.text() +
               ", and gives no rate";
      });
    }
    last = snapshot;
  }
}

// An alter starts a table's counters anew on the same servers too, but is the rarer cause.
void report_falling_counters(const std::string& table, const CounterSeries& series,
                             Findings& findings) {
  for (std::size_t round = 1; round < series.rounds.size() && series.is_timed; ++round) {
    std::map<RegionId, const SeenRegion*> earlier;
    for (const CounterReading& reading : series.rounds[round - 1].readings)
      earlier[reading.seen->name.id] = reading.seen;
    int fell = 0;
    int rose = 0;
    for (const CounterReading& reading : series.rounds[round].readings) {
      const SeenRegion* before = earlier[reading.seen->name.id];
      if (before == nullptr || before->server != reading.seen->server) continue;
      fell += reading.seen->writes < before->writes ? 1 : 0;
      rose += reading.seen->writes > before->writes ? 1 : 0;
    }
    if (fell < 2 || rose > 0) continue;
    findings.add("contradiction", [&] {
      return fmt::format(
          "the write counters of {} fell between two readings, and none rose; unless it was "
          "reopened, their times are swapped and its rate is wrong",
          table);
    });
  }
}

}  // namespace

void infer_writes(const Exports& exports, const Sightings& sightings, ImportedCluster& cluster,
                  Findings& findings) {
  report_times(sightings, findings);
  auto series = counter_series(sightings);
  auto flushes = logged_flushes(exports.logs);
  const Time utc_offset = cluster.time ? cluster.time->utc_offset.value_or(0) : 0;
  for (ImportedTable& table : cluster.tables) {
    const std::string& name = table.descriptor.name;
    report_falling_counters(name, series[name], findings);
    read_counters(series[name], utc_offset, table);
    if (!table.writes.rate) read_rate_from_log(flushes[name], table);
    infer_sizes({exports.hfiles, sightings, series[name], flushes[name], utc_offset}, table);
  }
}

}  // namespace splitsim
