#include "sim/stream.h"

#include "sim/settings/server_settings.h"

namespace splitsim {

Stream::Stream(int table, int family, std::shared_ptr<const Pace> pace, Load load)
    : table_(table),
      family_(family),
      pace_(std::move(pace)),
      load_(load),
      batch_period_(kBatchPeriod) {
  // Clients that gather more than a request holds send more often.
  const double writes_per_batch = std::max(1.0, kLargestBatchBytes / load_.data_bytes);
  while (batch_period_ > 1 && pace_->peak_rate() * to_seconds(batch_period_) > writes_per_batch) {
    do {
      --batch_period_;
    } while (kBatchPeriod % batch_period_ != 0);
  }
}

}  // namespace splitsim
