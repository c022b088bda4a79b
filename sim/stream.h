// A Stream says how its writes are spread over time and keys, so the model computes when a memstore
// fills and never handles a single write.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>

#include "sim/base/key.h"
#include "sim/pace.h"
#include "sim/storage/part.h"

namespace splitsim {

// A client never sends more than this to a server at once.
constexpr double kLargestBatchBytes = 4 * 1024 * 1024;

// What a write adds to a memstore.
struct Load {
  double data_bytes;
  double heap_bytes;
  double cells;
};

// The share of a stream's writes that falls in a key range, until it has made `until` writes.
struct Share {
  double fraction = 0;
  double until = std::numeric_limits<double>::infinity();
};

// `writes` writes of those that a stream numbers `from` to `to`, accepted between two moments.
struct Written {
  double writes;
  double from;
  double to;
  Time oldest;
  Time newest;
};

// The writes of one stream that fall in one key range.
class StreamSlice {
 public:
  virtual ~StreamSlice() = default;

  virtual Share share_after(double write_number) const = 0;
  // How many of the writes numbered `from` to `to` fall here.
  virtual double count(double from, double to) const = 0;
  // The share of those that go to one row, or to one end of the keys.
  virtual double indivisible_share(double from, double to) const = 0;
  // The row with half of them below it.
  virtual Key median_row(double from, double to) const = 0;
  virtual std::unique_ptr<Part> make_part(const Written& written) const = 0;
};

class Stream {
 public:
  Stream(int table, int family, std::shared_ptr<const Pace> pace, Load load);
  virtual ~Stream() = default;

  virtual std::shared_ptr<const StreamSlice> slice(const KeyRange& range) const = 0;

  int table() const { return table_; }
  int family() const { return family_; }
  const Pace& pace() const { return *pace_; }
  const Load& load() const { return load_; }
  Time batch_period() const { return batch_period_; }

  // As the pace, but for writes that have left in a batch.
  double sent_by(Time time) const { return pace_->writes_by(time - time % batch_period_); }
  Time time_sent(double writes) const {
    return Chore{0, batch_period_}.next_from(pace_->time_of(writes));
  }

 private:
  int table_;
  int family_;
  std::shared_ptr<const Pace> pace_;
  Load load_;
  Time batch_period_;
};

}  // namespace splitsim
