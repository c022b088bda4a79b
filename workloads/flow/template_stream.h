#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "sim/stream.h"
#include "workloads/flow/key_space.h"

namespace splitsim {

// Writes whose keys follow a template, served as flow.
class TemplateStream final : public Stream {
 public:
  // Streams overwrite each other's cells if their `identity` is the same and their keys can repeat.
  TemplateStream(const RowShape& shape, std::int64_t value_size, const HeapLayout& heap,
                 std::shared_ptr<const Pace> pace, KeySpace keys, std::string identity);

  std::shared_ptr<const StreamSlice> slice(const KeyRange& range) const override;

  const KeySpace& keys() const { return keys_; }
  const std::string& identity() const { return identity_; }
  bool shares_keys_with(const TemplateStream& other) const;

 private:
  KeySpace keys_;
  std::string identity_;
};

// What a template stream puts in one key range. Only one server's thread uses it at a time.
class TemplateSlice final : public StreamSlice, public std::enable_shared_from_this<TemplateSlice> {
 public:
  TemplateSlice(const TemplateStream& stream, KeyRange range);

  Share share_after(double write_number) const override;
  double count(double from, double to) const override { return count_below(end_, {from, to}); }
  double indivisible_share(double from, double to) const override;
  Key median_row(double from, double to) const override;
  std::unique_ptr<Part> make_part(const Written& written) const override;

  const TemplateStream& stream() const { return stream_; }
  const KeyRange& range() const { return range_; }
  // The files that a daughter inherits ask one after another, and share the answer.
  std::shared_ptr<const TemplateSlice> narrowed_to(const KeyRange& range) const;

  // The versions of rows that `writes` writes here leave. They are among those of `window`.
  double survivors(double writes, int versions, Window window) const;
  // The share of those below `key`, and the row at such a share.
  double share_below(std::string_view key, double writes, int versions, Window window) const;
  Key row_at(double share, double writes, int versions, Window window) const;

 private:
  // Where the range begins and ends on the line of the window's writes.
  std::pair<double, double> stretch(Window window) const;
  double count_below(const KeySpace::Place& place, Window window) const;
  double survivors_below(const Spectrum& keys, const KeySpace::Place& place, double writes,
                         int versions, Window window) const;
  const Spectrum& keys_before_start() const;

  const TemplateStream& stream_;
  KeySpace::Place start_;
  KeySpace::Place end_;
  KeyRange range_;
  mutable std::optional<Spectrum> keys_before_start_;
  mutable std::optional<Spectrum> keys_inside_;
  mutable std::weak_ptr<const TemplateSlice> last_narrowed_;
};

}  // namespace splitsim
