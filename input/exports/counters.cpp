#include "input/exports/counters.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <utility>

namespace splitsim {
namespace {

// A server reports every 3 s, so a younger counter says little.
constexpr Time kLeastAge = 30 * kSecond;
constexpr Time kMeanLag = 1500 * kMillisecond;

std::string_view start_of(const CounterReading& reading) {
  return reading.name == nullptr ? std::string_view() : reading.name->start;
}

struct Gathering {
  CounterSeries series;
  const Snapshot* last = nullptr;
  std::set<std::string> servers;  // of the last round

  void add(const Snapshot& snapshot, const CounterReading& reading) {
    if (std::exchange(last, &snapshot) != &snapshot &&
        (snapshot.kind != SnapshotKind::kJmx || series.rounds.empty() ||
         servers.contains(reading.seen->server.address))) {
      series.rounds.emplace_back();
      servers.clear();
    }
    if (snapshot.kind == SnapshotKind::kJmx) servers.insert(reading.seen->server.address);
    series.rounds.back().readings.push_back(reading);
    series.rounds.back().time = reading.time;
  }
};

// Counters of writes alone beat those of list_regions, unless only those give a rate.
auto worth(const CounterSeries& series) {
  const Time span = series.rounds.back().time - series.rounds.front().time;
  return std::tuple(span > 0, series.kind != SnapshotKind::kListRegions, span,
                    series.rounds.size() > 1, series.rounds.back().readings.size());
}

// The rates of one round's regions since the round before.
class Interval {
 public:
  Interval(const Round& earlier, const std::vector<double>& earlier_rates, const Round& later,
           bool is_timed)
      : earlier_(earlier), earlier_rates_(earlier_rates), later_(later), is_timed_(is_timed) {
    std::unordered_map<RegionId, std::size_t> places;
    for (std::size_t i = 0; i < earlier.readings.size(); ++i)
      places[earlier.readings[i].seen->name.id] = i;
    for (const CounterReading& reading : later.readings) {
      const auto same = places.find(reading.seen->name.id);
      forebears_.push_back(same != places.end() ? std::optional(same->second) : holder_of(reading));
      measure(reading, forebears_.back());
    }
  }

  const std::vector<std::optional<double>>& measured() const { return measured_; }

  // With estimates for the rest.
  std::vector<double> rates() const {
    std::vector<double> rates;
    for (std::size_t first = 0, end = 0; first < measured_.size(); first = end) {
      while (++end < measured_.size() && forebears_[first] &&
             forebears_[end] == forebears_[first]) {
      }
      add_heirs(first, end, rates);
    }

    return rates;
  }

 private:
  std::optional<std::size_t> holder_of(const CounterReading& reading) const {
    const auto above = std::ranges::upper_bound(earlier_.readings, start_of(reading), {}, start_of);
    if (reading.name == nullptr || reading.name->created < earlier_.time - kLeastAge ||
        above == earlier_.readings.begin() || std::prev(above)->name == nullptr)
      return std::nullopt;
    return above - earlier_.readings.begin() - 1;
  }

  double seconds(Time from, Time to) const {
    return is_timed_ ? to_seconds(std::max(kMillisecond, to - from)) : 1;
  }

  // The rate if the counter has run since the region was made, which is the least that it can be.
  double lifelong_rate(const CounterReading& reading) const {
    if (!is_timed_ || reading.name == nullptr || reading.name->created > reading.time) return 0;
    return *reading.seen->writes /
           to_seconds(std::max(2 * kMeanLag, reading.time - reading.name->created - kMeanLag));
  }

  void measure(const CounterReading& now, std::optional<std::size_t> forebear) {
    const CounterReading* before = forebear ? &earlier_.readings[*forebear] : nullptr;
    std::optional<double>& rate = measured_.emplace_back();
    if (before != nullptr && before->seen->name.id == now.seen->name.id) {
      if (!counts_on(*before, now)) return;
      rate = (*now.seen->writes - *before->seen->writes) / seconds(before->time, now.time);
      steady_rate_ += *rate;
      steady_count_ += *before->seen->writes;
      steady_rate_before_ += earlier_rates_.empty() ? 0 : earlier_rates_[*forebear];
      highest_ = std::max(highest_, *rate);
    } else if (is_timed_ && now.name != nullptr && now.name->created >= earlier_.time - kLeastAge &&
               now.time - now.name->created >= kLeastAge &&
               (before == nullptr || before->seen->server == now.seen->server)) {
      rate = lifelong_rate(now);
    }
  }

  // What a region of the earlier round would take now.
  double expected_rate(std::size_t forebear) const {
    if (!earlier_rates_.empty()) {
      return earlier_rates_[forebear] * (steady_rate_before_ > earlier_rates_[forebear]
                                             ? steady_rate_ / steady_rate_before_
                                             : 1);
    }
    const double count = *earlier_.readings[forebear].seen->writes;
    if (steady_rate_ == 0 || steady_count_ == 0) return lifelong_rate(earlier_.readings[forebear]);
    return std::min(highest_, steady_rate_ * count / steady_count_);
  }

  // Regions that come from one share what it would take, as far as they were not measured.
  void add_heirs(std::size_t first, std::size_t end, std::vector<double>& rates) const {
    constexpr double kPriorWrites = 1;
    double left = forebears_[first] ? expected_rate(*forebears_[first]) : 0;
    double weights = 0;
    for (std::size_t i = first; i < end; ++i) {
      left -= measured_[i].value_or(0);
      if (!measured_[i]) weights += *later_.readings[i].seen->writes + kPriorWrites;
    }
    for (std::size_t i = first; i < end; ++i) {
      const CounterReading& reading = later_.readings[i];
      const double writes = *reading.seen->writes;

      // A region that the earlier round merely lacks has a counter of any age.
      const double least = forebears_[i] ? std::max(lifelong_rate(reading),
                                                    writes / seconds(earlier_.time, reading.time))
                                         : steady_rate_ / static_cast<double>(measured_.size());
      rates.push_back(measured_[i] ? *measured_[i]
                                   : std::max(least, left * (writes + kPriorWrites) / weights));
    }
  }

  const Round& earlier_;
  const std::vector<double>& earlier_rates_;  // empty for the first round
  const Round& later_;
  bool is_timed_;
  // For each later reading: its region, or the one that it came from, in the earlier round.
  std::vector<std::optional<std::size_t>> forebears_;
  std::vector<std::optional<double>> measured_;
  // Of the regions whose counters ran on.
  double steady_rate_ = 0;
  double steady_rate_before_ = 0;
  double steady_count_ = 0;
  double highest_ = 0;
};

}  // namespace

std::map<std::string, CounterSeries> counter_series(const Sightings& sightings) {
  std::map<std::tuple<std::string, SnapshotKind, bool>, Gathering> gathered;
  for (const Snapshot* snapshot : sightings.snapshots()) {
    const auto& taken = snapshot->taken;
    for (const SeenRegion& region : snapshot->regions) {
      if (!region.writes) continue;
      gathered[{region.name.table, snapshot->kind, taken.has_value()}].add(
          *snapshot, {&region, sightings.name_of(region.name.id), taken ? taken->since_epoch : 0});
    }
  }
  std::map<std::string, CounterSeries> best;
  for (auto& [key, gathering] : gathered) {
    CounterSeries& series = gathering.series;
    std::tie(std::ignore, series.kind, series.is_timed) = key;
    if (series.is_timed)
      series.rounds.erase(std::ranges::unique(series.rounds, {}, &Round::time).begin(),
                          series.rounds.end());
    for (Round& round : series.rounds) std::ranges::stable_sort(round.readings, {}, start_of);
    CounterSeries& kept = best[std::get<0>(key)];
    if (kept.rounds.empty() || worth(series) > worth(kept)) kept = std::move(series);
  }
  return best;
}

bool counts_on(const CounterReading& earlier, const CounterReading& later) {
  return earlier.seen->server == later.seen->server && later.seen->writes >= earlier.seen->writes;
}

MeasuredRates measure_rates(const CounterSeries& series,
                            const std::vector<ImportedRegion>& regions) {
  MeasuredRates result;
  struct Writes {
    double own = 0;
    double all = 0;  // of the table, in the same intervals
    bool is_measured = false;
  };
  std::unordered_map<RegionId, Writes> writes;
  std::vector<double> rates;
  for (std::size_t i = 1; i < series.rounds.size(); ++i) {
    const Round& earlier = series.rounds[i - 1];
    const Round& later = series.rounds[i];
    const Interval interval(earlier, rates, later, series.is_timed);
    rates = interval.rates();
    result.estimated +=
        static_cast<int>(std::ranges::count(interval.measured(), std::optional<double>()));
    const auto known = std::ranges::count_if(regions, [&later](const ImportedRegion& region) {
      return region.id != 0 && region.created <= later.time - kLeastAge;
    });
    const double scale =
        std::max(1.0, static_cast<double>(known) / static_cast<double>(rates.size()));
    const double total = scale * std::accumulate(rates.begin(), rates.end(), 0.0);
    result.is_partial |= scale > 1;
    result.intervals.push_back({earlier.time, later.time, total});
    if (later.time <= series.rounds.back().time - kDay) continue;
    const double seconds = series.is_timed ? to_seconds(later.time - earlier.time) : 1;
    for (std::size_t j = 0; j < rates.size(); ++j) {
      Writes& region = writes[later.readings[j].seen->name.id];
      const bool is_measured = interval.measured()[j].has_value();
      if (is_measured && !region.is_measured) region = {.is_measured = true};
      if (is_measured != region.is_measured) continue;
      region.own += rates[j] * seconds;
      region.all += total * seconds;
    }
  }
  for (const auto& [id, region] : writes)
    result.shares[id] = region.own > 0 ? region.own / region.all : 0;
  return result;
}

}  // namespace splitsim
