#pragma once

#include <algorithm>
#include <memory>
#include <string_view>

#include "sim/base/key.h"
#include "sim/base/time.h"
#include "sim/storage/cell.h"

namespace splitsim {

// What a flush or compaction keeps of each column.
struct Retention {
  int max_versions;
  int min_versions;
  Time expired_before;
  bool meets_oldest_file = false;  // so loaded rows meet those that they overwrite
  bool meets_all_files = false;    // so delete markers have done their work, and go
};

// The cells that one source of writes put into a file. HBase's rules need only their totals and
// where they lie among the keys, so each kind of source describes them in its own way: a key
// template by its distribution, a trace by a sample.
class Part {
 public:
  virtual ~Part() = default;

  const Cells& cells() const { return cells_; }
  Time oldest() const { return oldest_; }  // the cells' timestamps
  Time newest() const { return newest_; }

  virtual std::unique_ptr<Part> clone() const = 0;
  // The cells whose rows are in `range`, or null if there are none. `whole` says that all are.
  virtual std::unique_ptr<Part> within(const KeyRange& range, bool whole) const = 0;
  // Adds the cells of a newer part, if one part can describe both. Only parts that join can
  // overwrite each other. retain() must follow before the totals are read.
  virtual bool absorb(const Part& newer) = 0;
  // Drops overwritten and expired cells.
  virtual void retain(const Retention& retention) = 0;

  // The share of the data bytes in rows below `key`, and the row at a given share.
  virtual double share_below(std::string_view key) const = 0;
  virtual Key row_at(double share) const = 0;
  virtual Key first_row() const = 0;
  virtual Key last_row() const = 0;
  // The standard deviation of the share at which chance puts the median row.
  virtual double median_scatter() const { return 0; }
  // The share of the writes that went to one row or to one end of the keys, which no split spreads.
  virtual double indivisible_share() const = 0;

 protected:
  Cells cells_;
  Time oldest_ = kNever;
  Time newest_ = -kNever;
};

// A part that grows in a memstore, as rows are replayed.
class RowPart : public Part {
 public:
  // Of rows that came by `time`, and after all earlier ones. The first must come alone.
  void count(const Cells& rows, Time time) {
    cells_ += rows;
    oldest_ = std::min(oldest_, time);
    newest_ = time;
  }
};

}  // namespace splitsim
