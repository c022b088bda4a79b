#include "analysis/review.h"

#include <algorithm>
#include <utility>

namespace splitsim {
namespace {

bool falls_in(const Period& period, const Event& event) {
  const bool lasts = event.kind == EventKind::kOversized || event.kind == EventKind::kSplitRefused;
  return lasts ? event.began < period.to && event.time >= period.from : period.holds(event.time);
}

}  // namespace

Review::Review(const RunResult& run)
    : run_(run), lineage_(run.events), splits_(trace_splits(run.events)) {
  for (int table = -1; table < std::ssize(run.tables); ++table) scopes_[table] = {};
  for (const Event& event : run.events) {
    scopes_[-1].events.push_back(&event);
    if (event.table >= 0) scopes_[event.table].events.push_back(&event);
  }
  for (const SplitRecord& split : splits_) {
    for (const int scope : {-1, split.event->table}) scopes_[scope].splits.push_back(&split);
  }
}

Facts Review::facts(int table, Period period) const {
  if (period.to >= run_.duration) period.to = kNever;
  Facts facts{.period = period, .duration = std::min(period.to, run_.duration) - period.from};
  add_standing(facts, table);
  for (const Event* event : scopes_.at(table).events) {
    if (falls_in(period, *event)) facts.events.push_back(event);
  }
  add_splits(facts, table);
  add_heat(facts, table);
  for (const LoadReport& load : run_.loads) {
    if ((table < 0 || load.table == table) && period.holds(load.start))
      facts.loads.push_back(&load);
  }
  for (const Thrashing& thrashing : run_.thrashing) {
    if (table >= 0 && thrashing.table != table) continue;
    for (const Time time : thrashing.splits_of_merged_regions)
      facts.splits_of_merged_regions += period.holds(time) ? 1 : 0;
  }
  return facts;
}

std::vector<Storm> Review::storms(const Facts& facts) const {
  return find_storms(facts.splits, run_.storm_rules, lineage_, run_.duration);
}

void Review::add_standing(Facts& facts, int table) const {
  const Standing none;
  const Standing* first = &none;
  const Standing* last = &none;
  Tally peaks;
  for (const Checkpoint& checkpoint : run_.checkpoints) {
    const auto found = checkpoint.scopes.find(table);
    if (found == checkpoint.scopes.end()) continue;
    last = &found->second;
    if (facts.period.from > 0 && checkpoint.time <= facts.period.from) {
      if (first == &none || !last->server_writes.empty()) first = last;
      continue;
    }
    peaks.raise_peaks(last->tally);
    if (checkpoint.time >= facts.period.to) break;
  }
  facts.tally = last->tally;
  facts.tally.add_counts(first->tally, -1);
  facts.tally.raise_peaks(peaks);
  for (std::size_t server = 0; server < last->server_writes.size(); ++server) {
    const double before = server < first->server_writes.size() ? first->server_writes[server] : 0;
    facts.hottest_server_writes =
        std::max(facts.hottest_server_writes, last->server_writes[server] - before);
  }
  facts.waiting_writes = last->waiting_writes;
  facts.oversized_regions = last->oversized_regions;
  facts.longest_offline = last->longest_offline;
}

void Review::add_splits(Facts& facts, int table) const {
  std::vector<SplitRecord> unfinished_meanwhile;
  for (const SplitRecord* split : scopes_.at(table).splits) {
    const Event& event = *split->event;
    if (event.time < facts.period.to && split->finished > facts.period.from)
      unfinished_meanwhile.push_back(*split);
    if (!facts.period.holds(event.time)) continue;
    facts.splits.emplace_back(*split).follows_load =
        std::ranges::any_of(run_.loads, [&event](const LoadReport& load) {
          return load.table == event.table && load.bytes > 0 && load.start <= event.time &&
                 event.time <= load.settled;
        });
  }
  facts.storms = storms(facts).size();
  facts.peaks = find_peaks(facts.splits, run_.storm_rules.window);
  if (facts.period.from > 0)
    facts.peaks.unfinished_per_server = find_peaks(unfinished_meanwhile, 0).unfinished_per_server;
}

void Review::add_heat(Facts& facts, int table) const {
  std::vector<std::pair<Time, Time>> hot;
  for (const Hotspot& hotspot : run_.hotspots) {
    if (table >= 0 && hotspot.table != table) continue;
    for (const Period& episode : hotspot.episodes) {
      const Time from = std::max(episode.from, facts.period.from);
      const Time to = std::min(episode.to, facts.period.to);
      if (to <= from) continue;
      hot.emplace_back(from, to);
      facts.longest_hotspot = std::max(facts.longest_hotspot, to - from);
      facts.most_splits_survived = std::max(facts.most_splits_survived, hotspot.splits_survived);
    }
  }
  facts.hot_time = covered_time(std::move(hot));
}

}  // namespace splitsim
