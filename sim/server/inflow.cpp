#include "sim/server/inflow.h"

#include <algorithm>
#include <cmath>

namespace splitsim {

double Inflow::wal_bytes_per_write() const {
  return wal_bytes(stream().load().data_bytes, stream().load().cells, batches_per_write);
}

void Inflow::set_share(const Share& next) {
  share = next;
  const Pace& pace = stream().pace();
  const double batches =
      std::max(1.0, static_cast<double>(pace.end() - pace.begin()) / kBatchPeriod);
  const double per_batch = share.fraction * pace.total() / batches;
  batches_per_write = per_batch > 0 ? -std::expm1(-per_batch) / per_batch : 1;
}

void Inflow::begin_fill(double writes_to_fill, Random& random) {
  const double randomness = std::max(0.0, 1 - share.fraction);
  expected = 0;
  writes = 0;
  window_from = sent;
  first_write = kNever;
  expected_before_first =
      1 - 1e-9 + (share.fraction > 0 ? randomness * (random.exponential() - 1) : 0);
  const double deviation = share.fraction > 0 ? std::sqrt(randomness / writes_to_fill) : 0;
  luck = 1 + std::clamp(deviation * random.normal(), -0.8, 0.8);
}

// Luck has the variance of a whole fill. A fill that ends early lacks that of a Brownian bridge.
double Inflow::draw_final_writes(double writes_to_fill, Random& random) const {
  const double randomness = share.fraction > 0 ? std::max(0.0, 1 - share.fraction) : 0;
  const double variance = randomness * (writes - 1) * std::max(0.0, 1 - writes / writes_to_fill);
  const double noise = std::clamp(std::sqrt(variance) * random.normal(), 1 - writes, writes - 1);
  return std::floor(writes + noise + 0.5);
}

Time time_to_grow_together(std::span<const Growth> terms, double amount) {
  const auto first_to_grow_by = [terms](double part) {
    Time first = kNever;
    for (const Growth& term : terms) first = std::min(first, term.time_to_grow(part));
    return first;
  };
  Time late = first_to_grow_by(amount);
  if (terms.empty()) return late;

  const auto excess_at = [&](Time time) {
    double sum = -amount;
    for (const Growth& term : terms) sum += term.weight * (term.stream->sent_by(time) - term.sent);
    return sum;
  };
  Time step = kBatchPeriod;
  Time last_batch = 0;
  for (const Growth& term : terms) {
    step = std::min(step, term.stream->batch_period());
    last_batch = std::max(last_batch, term.stream->pace().end());
  }
  late = std::min(late, Chore{0, kBatchPeriod}.next_from(last_batch));
  double late_excess = excess_at(late);
  if (late_excess < -1e-6 * amount) return kNever;
  Time early = std::min(late, first_to_grow_by(amount / static_cast<double>(terms.size()))) - step;
  double early_excess = excess_at(early);

  // Interpolation finds steady rates at once, and every third turn halves the bracket to be sure.
  for (int turn = 1; late - early >= 2 * step; ++turn) {
    const double part = turn % 3 == 0 || late_excess <= early_excess
                            ? 0.5
                            : -early_excess / (late_excess - early_excess);
    const Time steps = (late - early) / step;
    const Time guess =
        early + step * std::clamp<Time>(static_cast<Time>(std::clamp(part, 0.0, 1.0) *
                                                          static_cast<double>(steps)),
                                        1, steps - 1);
    const double excess = excess_at(guess);
    (excess >= 0 ? late : early) = guess;
    (excess >= 0 ? late_excess : early_excess) = excess;
  }
  return late;
}

}  // namespace splitsim
