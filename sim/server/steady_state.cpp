#include "sim/server/steady_state.h"

#include <algorithm>

namespace splitsim {
namespace {

template <class PerWrite>
double per_second(const Region& region, PerWrite per_write) {
  double sum = 0;
  for (const Inflow& inflow : region.inflows)
    sum += inflow.share.fraction * inflow.stream().pace().rate_at(0) * per_write(inflow);
  return sum;
}

struct Cycle {
  double heap_per_second;
  double seconds;  // from one flush to the next, if nothing but the region decides
};

// Under pressure the largest memstore is flushed, so all reach about the same size.
double largest_memstore(const std::vector<Cycle>& cycles, double low_mark) {
  double low = 0;
  double high = 2 * low_mark;
  for (int round = 0; round < 40; ++round) {
    const double size = (low + high) / 2;
    double mean_total = 0;
    for (const Cycle& cycle : cycles)
      mean_total += std::min(size, cycle.heap_per_second * cycle.seconds) / 2;
    (mean_total > low_mark ? high : low) = size;
  }
  return low;
}

}  // namespace

void redraw_jitter(Region& region) {
  constexpr int kMostDraws = 1000;
  const auto maximum = [](const SplitPolicy& policy) {
    return policy.threshold(SplitPolicy::kLargestCountThatMatters);
  };
  // References double a daughter's size, and block its split whatever was drawn.
  const std::int64_t size = region.reference_count() > 0 ? 0 : region.split_size();
  Random random = region.random.fork("jitter");
  for (int draw = 0; draw < kMostDraws && maximum(*region.policy) < size; ++draw) {
    auto other = region.table->make_policy(random);
    if (maximum(*other) == maximum(*region.policy)) return;
    if (maximum(*other) > maximum(*region.policy)) region.policy = std::move(other);
    if (draw > 50 && static_cast<double>(size) > 1.1 * static_cast<double>(maximum(*region.policy)))
      return;
  }
}

void fill_memstores(RegionServer& server, const std::vector<Region*>& regions) {
  const ServerSettings& settings = server.settings();
  double logged_per_second = 0;
  for (const Region* region : regions)
    logged_per_second +=
        per_second(*region, [](const Inflow& inflow) { return inflow.wal_bytes_per_write(); });
  if (logged_per_second <= 0) return;
  const double roll_seconds =
      std::min(settings.wal.roll_bytes / logged_per_second, to_seconds(settings.wal.roll_period));

  std::vector<Cycle> cycles;
  for (const Region* region : regions) {
    const double heap =
        per_second(*region, [](const Inflow& inflow) { return inflow.stream().load().heap_bytes; });
    const double by_age =
        to_seconds(region->settings().flush_interval + region->flush.periodic_delay);
    const double by_size =
        heap > 0 ? static_cast<double>(region->settings().flush_size.bytes) / heap : 0;
    cycles.push_back(
        {heap, std::min({by_age, by_size, roll_seconds * (settings.wal.max_logs + 1)})});
  }
  const double largest = largest_memstore(cycles, settings.flusher.low_mark);
  Time oldest = 0;
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (cycles[i].heap_per_second <= 0) continue;
    const Time age = from_seconds(regions[i]->write_noise.uniform() *
                                  std::min(cycles[i].seconds, largest / cycles[i].heap_per_second));
    server.intake().assume_earlier_writes(*regions[i], age);
    oldest = std::max(oldest, age);
  }
  server.wal().assume_earlier_rolls(from_seconds(roll_seconds), oldest);
}

}  // namespace splitsim
