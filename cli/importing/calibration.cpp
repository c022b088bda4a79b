#include "cli/importing/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "input/scenario.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr std::size_t kFewestAlone = 8;

TimedWork sample_of(const LoggedWork& work) {
  return {static_cast<double>(work.files), work.bytes, to_seconds(work.took - work.slept)};
}

// Stretches of overlapping work.
std::vector<std::vector<const LoggedWork*>> busy_spells(const std::vector<ServerLog>& logs) {
  std::vector<std::vector<const LoggedWork*>> spells;
  for (const ServerLog& log : logs) {
    std::vector<const LoggedWork*> works;
    for (const LoggedWork& work : log.work) works.push_back(&work);
    std::ranges::stable_sort(works, {},
                             [](const LoggedWork* work) { return work->end - work->took; });
    Time busy_until = -kNever;
    for (const LoggedWork* work : works) {
      if (work->end - work->took >= busy_until) spells.emplace_back();
      spells.back().push_back(work);
      busy_until = std::max(busy_until, work->end);
    }
  }
  return spells;
}

Speed fit_work(const std::vector<std::vector<const LoggedWork*>>& spells, bool flushes,
               Time usual_overhead) {
  std::vector<TimedWork> alone;
  std::vector<TimedWork> all;
  for (const auto& spell : spells) {
    for (const LoggedWork* work : spell) {
      if (work->is_flush != flushes) continue;
      all.push_back(sample_of(*work));
      if (spell.size() == 1) alone.push_back(all.back());
    }
  }
  const bool enough = alone.size() >= kFewestAlone || alone.size() == all.size();
  const std::vector<TimedWork>& used = enough ? alone : all;
  Speed speed = fit_speed(used, to_seconds(usual_overhead));
  const char* noun = flushes ? "flush" : "compaction";
  speed.basis = !speed.rate
                    ? fmt::format("a RegionServer's log with more than one {} would tell", noun)
                    : fmt::format("{} {}{}", counted(static_cast<double>(used.size()), noun),
                                  enough ? "without other work" : "with or without other work",
                                  flushes ? "" : ", less the throttle's sleep");
  return speed;
}

// Overlapping work shows the disk's limit only if it slowed down.
HardwareFigure fit_disk(const std::vector<std::vector<const LoggedWork*>>& spells,
                        const Speed& flush, const Speed& compaction) {
  constexpr std::size_t kFewest = 5;
  std::vector<TimedWork> slowed;
  std::size_t crowded = 0;
  for (const auto& spell : spells) {
    TimedWork whole{1, 0, 0};
    double active = 0;
    double expected = 0;
    for (const LoggedWork* work : spell) {
      whole.bytes += work->bytes;
      whole.seconds =
          std::max(whole.seconds, to_seconds(work->end - spell[0]->end + spell[0]->took));
      active += sample_of(*work).seconds;
      expected += (work->is_flush ? flush : compaction).seconds_for(sample_of(*work));
    }
    if (active <= 1.5 * whole.seconds) continue;
    ++crowded;
    if (active > 1.25 * expected) slowed.push_back(whole);
  }
  const auto fit = flush.rate && slowed.size() >= kFewest && 2 * slowed.size() > crowded
                       ? fit_times(slowed, flush.seconds_for({1, 0, 0}))
                       : std::nullopt;
  const double fastest =
      std::max(flush.rate ? flush.rate->value : 0, compaction.rate ? compaction.rate->value : 0);
  if (!fit && 2 * fastest > default_hardware().disk_rate) {
    return {"disk_rate", Estimate{2 * fastest, fastest, 4 * fastest},
            "ASSUMED: twice the fastest work, as the default would hold that back"};
  }
  if (!fit)
    return {"disk_rate", {}, "a log in which flushes and compactions slow each other would tell"};
  Estimate rate = as_rate(estimate_of(*fit, 0, slowed.size()));
  rate.value = std::max(rate.value, fastest);
  rate.high = std::max(rate.high, fastest);
  return {
      "disk_rate", rate,
      counted(static_cast<double>(slowed.size()), "spell") + " in which work slowed other work"};
}

std::vector<RegionMoment> sorted_moments(const std::vector<ServerLog>& logs,
                                         std::vector<RegionMoment> ServerLog::*kind) {
  std::vector<RegionMoment> moments;
  for (const ServerLog& log : logs)
    moments.insert(moments.end(), (log.*kind).begin(), (log.*kind).end());
  std::ranges::sort(moments);
  return moments;
}

// Seconds from the region's last close until `end`.
void add_outage(std::span<const RegionMoment> closes, RegionMoment end, Time since,
                std::vector<double>& outages) {
  const auto next = std::ranges::upper_bound(closes, end);
  if (next != closes.begin() && std::prev(next)->region == end.region &&
      std::prev(next)->time >= since)
    outages.push_back(to_seconds(end.time - std::prev(next)->time));
}

HardwareFigure mean_outage(std::string_view name, const std::vector<double>& outages,
                           std::string_view noun) {
  const auto fit = fit_linear(std::vector<std::vector<double>>(outages.size(), {1.0}), outages);
  if (outages.empty()) return {name, {}, fmt::format("the Master's log of a {} would tell", noun)};
  if (!fit)
    return {name, Estimate{outages[0], outages[0] / 2, 2 * outages[0]},
            fmt::format("1 {}, so its range is from half to twice", noun)};
  return {name, estimate_of(*fit, 0, outages.size()),
          counted(static_cast<double>(outages.size()), noun)};
}

void add_outages(const std::vector<ServerLog>& logs, std::vector<HardwareFigure>& figures) {
  constexpr Time kLongest = 10 * kMinute;  // a longer one is stuck, and says nothing of the rest
  const auto closes = sorted_moments(logs, &ServerLog::closes);
  const auto opens = sorted_moments(logs, &ServerLog::opens);
  std::vector<double> splits;
  for (const LoggedSplit& split : splits_in(logs))
    add_outage(closes, {split.parent, split.end}, split.end - kLongest, splits);
  figures.push_back(mean_outage("split_time", splits, "split"));

  std::vector<double> moves;
  auto last = opens.end();
  for (const RegionMoment& move : sorted_moments(logs, &ServerLog::moves)) {
    const auto open = std::ranges::lower_bound(opens, move);
    if (open != opens.end() && open != std::exchange(last, open) && open->region == move.region &&
        open->time < move.time + kLongest)
      add_outage(closes, *open, move.time, moves);
  }
  figures.push_back(mean_outage("move_time", moves, "move"));
}

std::string printed(const HardwareFigure& figure, double value) {
  const auto digits = [](double number) {
    return fmt::format("{:.{}f}", number,
                       number >= 100  ? 0
                       : number >= 10 ? 1
                       : number >= 1  ? 2
                                      : 6);
  };
  return is_rate(figure.name)
             ? '"' + digits(std::clamp(value / kMegabyte, 1e-5, 1e9)) + "MB/s\""
             : fmt::format("\"{:.0f}ms\"", 1000 * std::min(value, to_seconds(kDay)));
}

}  // namespace

std::vector<HardwareFigure> calibrate(const std::vector<ServerLog>& logs) {
  const auto spells = busy_spells(logs);
  const Hardware usual = default_hardware();
  const Speed flush = fit_work(spells, true, usual.flush_overhead);
  const Speed compaction = fit_work(spells, false, usual.compaction_overhead);
  const auto overhead = [](std::string_view name, const Speed& speed, Time by_default) {
    if (speed.overhead || !speed.rate) return HardwareFigure{name, speed.overhead, speed.basis};
    if (speed.held_overhead == to_seconds(by_default))
      return HardwareFigure{name, {}, "a log with work of more varied sizes would tell"};
    return HardwareFigure{name, Estimate{speed.held_overhead, 0, 2 * speed.held_overhead},
                          "half of the shortest, as the sizes are too alike for a fit"};
  };
  std::vector<HardwareFigure> figures = {
      {"flush_rate", flush.rate, flush.basis},
      overhead("flush_overhead", flush, usual.flush_overhead),
      {"compaction_rate", compaction.rate, compaction.basis},
      overhead("compaction_overhead", compaction, usual.compaction_overhead),
      fit_disk(spells, flush, compaction)};
  add_outages(logs, figures);
  return figures;
}

std::string hardware_toml(const std::vector<HardwareFigure>& figures) {
  std::string values = "[hardware]\n";
  std::string ranges;
  for (const HardwareFigure& figure : figures) {
    if (!figure.estimate) {
      values += fmt::format("# ASSUMED: the default {}; {}\n", figure.name, figure.basis);
      continue;
    }
    values += fmt::format("{} = {}  # {}\n", figure.name, printed(figure, figure.estimate->value),
                          figure.basis);
    ranges += fmt::format("{} = [{}, {}]\n", figure.name, printed(figure, figure.estimate->low),
                          printed(figure, figure.estimate->high));
  }
  return ranges.empty() ? values
                        : values + "\n# 95% confidence intervals.\n[hardware.range]\n" + ranges;
}

}  // namespace splitsim
