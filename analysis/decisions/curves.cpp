#include "analysis/decisions/curves.h"

#include <algorithm>

#include "analysis/decisions/timing.h"

namespace splitsim {
namespace {

double regions(const RunResult& run, Period step) {
  return std::ranges::upper_bound(run.checkpoints, step.to, {}, &Checkpoint::time)[-1]
      .total()
      .regions;
}

double compaction_rate(const RunResult& run, Period step) {
  return (count_at(run, compacted, step.to) - count_at(run, compacted, step.from)) /
         to_seconds(step.to - step.from);
}

double queued(const RunResult& run, Period step) {
  int most = 0;
  for (auto at = std::ranges::upper_bound(run.checkpoints, step.from, {}, &Checkpoint::time);
       at != run.checkpoints.end() && at->time <= step.to; ++at)
    most = std::max(most, at->total().queued_compactions);
  return most;
}

double hottest_share(const RunResult& run, Period step) {
  const Timeline& timeline = run.timeline;
  const auto row = std::ranges::lower_bound(timeline.time, step.to) - timeline.time.begin();
  return timeline.hottest_server_share.at(static_cast<std::size_t>(row));
}

constexpr std::array<CurveKind, 4> kKinds = {{
    {"Regions", Unit::kCount, regions},
    {"Compacted a second", Unit::kBytes, compaction_rate},
    {"Compactions queued, on all servers", Unit::kCount, queued},
    {"The hottest server's share of the writes", Unit::kShare, hottest_share},
}};

}  // namespace

std::span<const CurveKind> curve_kinds() { return kKinds; }

Curves curves_of(const RunResult& run, Time duration) {
  Curves curves(kKinds.size());
  for (int index = 0; index < kCurveSteps; ++index) {
    const Period step{duration * index / kCurveSteps, duration * (index + 1) / kCurveSteps};
    if (step.to > run.duration || step.to == step.from) break;
    for (std::size_t kind = 0; kind < kKinds.size(); ++kind)
      curves[kind].push_back(static_cast<float>(kKinds.at(kind).during(run, step)));
  }
  return curves;
}

Bands bands_of(const std::vector<const Curves*>& seeds) {
  Bands bands(kKinds.size());
  for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
    for (std::size_t step = 0; step < kCurveSteps; ++step) {
      std::vector<float> values;
      for (const Curves* curves : seeds) {
        if (step < (*curves)[kind].size()) values.push_back((*curves)[kind][step]);
      }
      if (values.empty()) break;
      std::ranges::sort(values);
      bands[kind].push_back({values.front(), values[values.size() / 2], values.back()});
    }
  }
  return bands;
}

}  // namespace splitsim
