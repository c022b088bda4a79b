#pragma once

#include <memory>
#include <string_view>

#include "sim/storage/part.h"

namespace splitsim {

// All the cells of a file: a short list of parts, most often one.
class Content {
 public:
  bool empty() const { return !first_; }
  const Part* first_part() const { return first_.get(); }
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
  template <class Visit>
  void for_each(Visit visit) const;
  bool absorb(const Part& part);
  void append(std::unique_ptr<Part> part);
  template <class Measure>
  double mean_by_bytes(Measure measure) const;

  std::unique_ptr<Part> first_;
  std::unique_ptr<Content> rest_;
};

}  // namespace splitsim
