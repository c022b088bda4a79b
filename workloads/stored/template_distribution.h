#pragma once

#include <memory>

#include "workloads/flow/template_stream.h"
#include "workloads/stored/distribution.h"

namespace splitsim {

// The distinct rows among all of a stream's writes. The stream must outlive it.
class TemplateDistribution final : public Distribution {
 public:
  explicit TemplateDistribution(const TemplateStream& stream)
      : slice_(stream, {}), all_{0, stream.pace().total()}, rows_(rows_after(all_.to)) {}

  double rows() const { return rows_; }
  double rows_after(double writes) const { return slice_.survivors(writes, 1, all_); }

  double share_below(std::string_view key) const override {
    return slice_.share_below(key, all_.to, 1, all_);
  }
  Key row_at(double share) const override { return slice_.row_at(share, all_.to, 1, all_); }

 private:
  TemplateSlice slice_;  // counting the rows fills its caches, so threads only read it
  Window all_;
  double rows_;
};

}  // namespace splitsim
