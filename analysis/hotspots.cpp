#include "analysis/hotspots.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace splitsim {
namespace {

struct Remedy {
  std::string_view name;
  std::string_view advice;
};

constexpr std::array<Remedy, 3> kRemedies = {{
    {"balance", "several regions share the heat, so spreading them over servers would cool it"},
    {"split_on_traffic",
     "one region takes the heat across many keys, so split it where its writes divide and spread "
     "the pieces"},
    {"new_row_key",
     "the writes go to one row or one end of the keys, which no split divides; only a new row key, "
     "such as a salted one, helps"},
}};

struct Episode {
  Time from;
  const Heat* last;
};

struct Track {
  std::vector<Episode> episodes;
  Time hot_time = 0;
  KeyRange span;  // of all its heat
  std::set<int> servers;
  double peak_share = 0;
  std::array<Time, kRemedies.size()> time_by_remedy{};

  const Heat& last() const { return *episodes.back().last; }

  // Ascending keys move on from one region to its neighbour.
  bool goes_on_in(const Heat& heat) const {
    // A region that moves makes two servers hot in one interval.
    if (last().to == heat.to)
      return last().regions.front()->range.overlaps(heat.regions.front()->range);
    const KeyRange& range = last().range;
    const bool neighbours = (!range.end.empty() && range.end == heat.range.start) ||
                            (!range.start.empty() && range.start == heat.range.end);
    return last().to == heat.from && (range.overlaps(heat.range) || neighbours);
  }

  void add(const Heat& heat) {
    const double hot = heat.hot_share;
    const bool same_interval = !episodes.empty() && last().to == heat.to;
    if (episodes.empty() || last().to < heat.from) episodes.push_back({heat.from, &heat});
    span = hot_time == 0 ? heat.range : span.hull(heat.range);
    episodes.back().last = &heat;
    hot_time += same_interval ? 0 : heat.to - heat.from;
    servers.insert(heat.server);
    peak_share = std::max(peak_share, heat.share);
    time_by_remedy.at(heat.hottest_region_share < hot ? 0
                      : heat.indivisible_share < hot  ? 1
                                                      : 2) += heat.to - heat.from;
  }
};

// Whether most episodes that could, come back about a day later.
bool returns_daily(const std::vector<Episode>& episodes) {
  int could = 0;
  int did = 0;
  for (const Episode& episode : episodes) {
    const auto later =
        std::ranges::lower_bound(episodes, episode.from + kDay - 2 * kHour, {}, &Episode::from);
    if (later == episodes.end()) break;
    ++could;
    did += later->from <= episode.from + kDay + 2 * kHour ? 1 : 0;
  }
  return 2 * did > could;
}

Hotspot describe(const Track& track, const Lineage& lineage) {
  const Remedy& remedy = kRemedies.at(static_cast<std::size_t>(
      std::ranges::max_element(track.time_by_remedy) - track.time_by_remedy.begin()));
  Hotspot hotspot{.table = track.last().table(),
                  .range = track.last().range,
                  .start = track.episodes.front().from,
                  .end = track.last().to,
                  .hot_time = track.hot_time,

                  .daily = returns_daily(track.episodes),
                  .servers = {track.servers.begin(), track.servers.end()},
                  .peak_share = track.peak_share,
                  .remedy = remedy.name,
                  .advice = std::string(remedy.advice)};
  for (const Episode& episode : track.episodes) {
    hotspot.episodes.push_back({episode.from, episode.last->to});
    hotspot.longest_episode = std::max(hotspot.longest_episode, episode.last->to - episode.from);
  }
  hotspot.splits_survived =
      static_cast<int>(lineage.ancestral_splits(track.last().regions, hotspot.start).size());
  return hotspot;
}

}  // namespace

double hot_share(int servers) { return servers < 2 ? 2 : std::min(2.0 / servers, 0.75); }

// By Chernoff's bound, even load then makes some server hot in under one interval of a million.
double writes_to_tell_heat(int servers) {
  if (servers < 2) return 0;
  const double even = 1.0 / servers;
  const double hot = hot_share(servers);
  const double divergence =
      hot * std::log(hot / even) + (1 - hot) * std::log((1 - hot) / (1 - even));
  return std::log(1e6 * servers) / divergence;
}

std::vector<Hotspot> find_hotspots(const std::vector<Heat>& heat, const Lineage& lineage) {
  std::vector<Track> tracks;
  for (const Heat& each : heat) {
    const auto find = [&](auto fits) {
      return std::ranges::find_if(tracks, [&](const Track& track) {
        return track.last().table() == each.table() && fits(track);
      });
    };
    auto track = find(
        [&](const Track& old) { return old.last().server == each.server && old.goes_on_in(each); });
    if (track == tracks.end()) track = find([&](const Track& old) { return old.goes_on_in(each); });
    if (track == tracks.end())
      track = find([&](const Track& old) {
        return old.last().to < each.to && old.span.overlaps(each.range);
      });
    (track == tracks.end() ? tracks.emplace_back() : *track).add(each);
  }
  std::vector<Hotspot> hotspots;
  hotspots.reserve(tracks.size());
  for (const Track& track : tracks) hotspots.push_back(describe(track, lineage));
  return hotspots;
}

}  // namespace splitsim
