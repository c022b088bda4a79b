#pragma once

#include <memory>

#include "sim/storage/hfile.h"
#include "sim/storage/part.h"
#include "workloads/stored/distribution.h"

namespace splitsim {

// Cells that came as files, from a bulk load or from before the run: a stretch of a distribution.
class StoredPart final : public Part {
 public:
  // `cells` lie in the shares `low` to `high` of the distribution, and within `bounds`.
  StoredPart(DistributionRef distribution, double low, double high, KeyRange bounds,
             const Cells& cells, Time oldest, Time newest);

  // That share of the cells replaces older rows of the store, and goes when compacted with them.
  void overwrite(double share) { overwriting_share_ = share; }

  std::unique_ptr<Part> clone() const override { return std::make_unique<StoredPart>(*this); }
  std::unique_ptr<Part> within(const KeyRange& range, bool whole) const override;
  bool absorb(const Part& newer) override;
  void retain(const Retention& retention) override;
  double share_below(std::string_view key) const override;
  Key row_at(double share) const override;
  Key first_row() const override { return row_at(0.5 / std::max(1.0, cells_.rows)); }
  Key last_row() const override { return row_at(1 - 0.5 / std::max(1.0, cells_.rows)); }
  double indivisible_share() const override { return cells_.rows <= 1 ? 1 : 0; }

 private:
  DistributionRef distribution_;
  double low_;
  double high_;
  KeyRange bounds_;
  double overwriting_share_ = 0;
};

// One row's cells, each of which has `column_bytes` of family, qualifier and value.
Cells row_cells(double key_length, int columns, double column_bytes);

// As many such rows as make this many bytes of files.
Cells cells_on_disk(double bytes, const Cells& row, const HFileFormat& format);

}  // namespace splitsim
