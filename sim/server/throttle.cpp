#include "sim/server/throttle.h"

#include <algorithm>
#include <cmath>

#include "sim/server/region_server.h"

namespace splitsim {

Throttle::Throttle(RegionServer& server)
    : server_(server), next_tick_(server.now()), limit_(server.settings().throttle.lower_bound) {}

void Throttle::catch_up() {
  if (server_.now() < next_tick_) return;
  const ThrottleSettings& settings = server_.settings().throttle;
  const Time tick = server_.chore(settings.tune_period).last_until(server_.now());
  const double pressure = stores_by_pressure_.empty() ? 0 : stores_by_pressure_.back().first;
  if (pressure > 1) {
    limit_ = Disk::kUnlimited;
  } else if (settings.off_peak.contains(server_.clock(), tick)) {
    limit_ = settings.off_peak_limit;
  } else {
    limit_ = std::lerp(settings.lower_bound, settings.higher_bound, pressure);
  }
  next_tick_ = tick + settings.tune_period;
}

void Throttle::replace_pressure(double from, double to) {
  constexpr double kBeyondBlocking = 2;  // all such pressures have the same effect
  from = from > 1 ? kBeyondBlocking : from;
  to = to > 1 ? kBeyondBlocking : to;
  if (from == to) return;
  catch_up();
  const auto place_of = [this](double pressure) {
    return std::ranges::find_if(stores_by_pressure_,
                                [pressure](const auto& entry) { return entry.first >= pressure; });
  };
  if (from > 0) {
    const auto entry = place_of(from);
    if (--entry->second == 0) stores_by_pressure_.erase(entry);
  }
  if (to > 0) {
    auto entry = place_of(to);
    if (entry == stores_by_pressure_.end() || entry->first != to)
      entry = stores_by_pressure_.insert(entry, {to, 0});
    ++entry->second;
  }
}

void Throttle::apply() {
  catch_up();
  server_.disk().set_compaction_limit(limit_);
  server_.set_alarm(Alarm::kTune, server_.disk().has_throttled_work() ? next_tick_ : kNever);
}

double Throttle::throttled_part(double data_bytes) const {
  const ThrottleSettings& settings = server_.settings().throttle;
  return settings.enabled ? std::floor(data_bytes / settings.chunk_bytes) * settings.chunk_bytes
                          : 0;
}

}  // namespace splitsim
