#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "sim/storage/part.h"

namespace splitsim {

// All the cells of a file: a short list of parts.
class Content {
 public:
  bool empty() const { return parts_.empty(); }
  Cells cells() const;
  Time oldest() const;
  Time newest() const;

  void add(std::unique_ptr<Part> part);
  void add(const Content& newer);
  void retain(const Retention& retention);
  Content within(const KeyRange& range, bool whole) const;

  // As for a part. The content may not be empty.
  double share_below(std::string_view key) const;
  Key row_at(double share) const;
  Key first_row() const;
  Key last_row() const;
  double median_scatter() const;
  double indivisible_share() const;

 private:
  bool absorb(const Part& part);
  template <class Measure>
  double mean_by_bytes(Measure measure) const;

  std::vector<std::unique_ptr<Part>> parts_;
};

}  // namespace splitsim
