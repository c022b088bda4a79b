#include "workloads/flow/template_stream.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "workloads/flow/flow_part.h"

namespace splitsim {
namespace {

using Overwrites = KeySpace::Overwrites;

Load load_of(const RowShape& shape, std::int64_t value_size, const HeapLayout& heap,
             double key_length) {
  const auto fixed = static_cast<double>(kCellOverhead + shape.column_name_bytes + value_size);
  const auto heap_bytes = static_cast<double>(heap.heap_bytes(std::llround(fixed + key_length)));
  const double columns = shape.columns;
  return {columns * (fixed + key_length), columns * heap_bytes, columns};
}

}  // namespace

TemplateStream::TemplateStream(const RowShape& shape, std::int64_t value_size,
                               const HeapLayout& heap, std::shared_ptr<const Pace> pace,
                               KeySpace keys, std::string identity)
    : Stream(shape.table, shape.family, std::move(pace),
             load_of(shape, value_size, heap, keys.mean_length())),
      keys_(std::move(keys)),
      identity_(std::move(identity)) {}

std::shared_ptr<const StreamSlice> TemplateStream::slice(const KeyRange& range) const {
  return std::make_shared<TemplateSlice>(*this, range);
}

bool TemplateStream::shares_keys_with(const TemplateStream& other) const {
  return this == &other || (keys_.overwrites() == Overwrites::kAnyTime &&
                            other.keys_.overwrites() == Overwrites::kAnyTime &&
                            identity_ == other.identity_ && load().cells == other.load().cells);
}

TemplateSlice::TemplateSlice(const TemplateStream& stream, KeyRange range)
    : stream_(stream),
      start_(stream.keys().place(range.start)),
      end_(range.end.empty() ? KeySpace::kEnd : stream.keys().place(range.end)),
      range_(std::move(range)) {
  if (!range_.ends_after(range_.start)) end_ = start_;
}

std::shared_ptr<const TemplateSlice> TemplateSlice::narrowed_to(const KeyRange& range) const {
  KeyRange common = range_.intersection(range);
  std::shared_ptr<const TemplateSlice> narrowed = last_narrowed_.lock();
  if (!narrowed || narrowed->range_ != common)
    last_narrowed_ = narrowed = std::make_shared<TemplateSlice>(stream_, std::move(common));
  return narrowed;
}

Share TemplateSlice::share_after(double write_number) const {
  constexpr double kRoundingResidue = 1e-15;
  Share share{end_.below - start_.below};
  for (const auto& [place, sign] : {std::pair{&end_, 1.0}, std::pair{&start_, -1.0}}) {
    if (place->weight == 0) continue;
    if (stream_.keys().precedes(*place, write_number)) share.fraction += sign * place->weight;
    if (place->cut > write_number) share.until = std::min(share.until, place->cut);
  }
  if (share.fraction < kRoundingResidue) share.fraction = 0;
  return share;
}

// From the start of the range up to the place.
double TemplateSlice::count_below(const KeySpace::Place& place, Window window) const {
  const KeySpace& keys = stream_.keys();
  double count = (place.below - start_.below) * window.length();
  if (place.weight > 0) count += place.weight * keys.preceding(place, window);
  if (start_.weight > 0) count -= start_.weight * keys.preceding(start_, window);
  return count > 1e-15 * window.length() ? count : 0;
}

std::unique_ptr<Part> TemplateSlice::make_part(const Written& written) const {
  return make_flow_part(shared_from_this(), written);
}

const Spectrum& TemplateSlice::keys_before_start() const {
  if (!keys_before_start_) keys_before_start_ = stream_.keys().keys_below(range_.start, false);
  return *keys_before_start_;
}

// `keys` are those from the start of the range up to the place's prefix.
double TemplateSlice::survivors_below(const Spectrum& keys, const KeySpace::Place& place,
                                      double writes, int versions, Window window) const {
  const KeySpace& space = stream_.keys();
  if (space.overwrites() == Overwrites::kAnyTime)
    return keys.survivors(writes, versions, end_.below - start_.below);

  // Cells of one key and millisecond have the same timestamp, so only one is kept.
  const Time lasted = space.pace().time_of(window.to) -
                      space.pace().time_of(std::min(window.from + 1e-3, window.to));
  const double per_millisecond = std::max(
      1.0, window.length() * kMillisecond / static_cast<double>(std::max(lasted, kMillisecond)));
  const auto kept = [&](const Spectrum& some) {
    return some.survivors(per_millisecond, 1, 1) / per_millisecond;
  };
  const auto of_prefix = [&](const KeySpace::Place& edge) {
    return kept(space.keys_with_prefix(edge)) * space.preceding(edge, window);
  };
  return (kept(keys) * window.length() + of_prefix(place) - of_prefix(start_)) * writes /
         count_below(end_, window);
}

double TemplateSlice::survivors(double writes, int versions, Window window) const {
  if (stream_.keys().overwrites() == Overwrites::kNone) return writes;
  if (!keys_inside_) {
    keys_inside_ = stream_.keys().keys_below(range_.end, range_.end.empty());
    keys_inside_->add(keys_before_start(), -1);
  }
  return std::clamp(survivors_below(*keys_inside_, end_, writes, versions, window),
                    std::min(writes, 1.0), writes);
}

double TemplateSlice::share_below(std::string_view key, double writes, int versions,
                                  Window window) const {
  if (key <= range_.start) return 0;
  if (!range_.ends_after(key)) return 1;
  const KeySpace& space = stream_.keys();
  if (space.overwrites() == Overwrites::kNone)
    return std::min(1.0, count_below(space.place(key), window) / count_below(end_, window));
  Spectrum keys = space.keys_below(key, false);
  keys.add(keys_before_start(), -1);
  return std::clamp(survivors_below(keys, space.place(key), writes, versions, window) /
                        survivors(writes, versions, window),
                    0.0, 1.0);
}

std::pair<double, double> TemplateSlice::stretch(Window window) const {
  const double low =
      start_.below + start_.weight * stream_.keys().preceding(start_, window) / window.length();
  return {low, low + count_below(end_, window) / window.length()};
}

Key TemplateSlice::median_row(double from, double to) const {
  const auto [low, high] = stretch({from, to});
  return stream_.keys().key_at((low + high) / 2, {from, to}).key;
}

Key TemplateSlice::row_at(double share, double writes, int versions, Window window) const {
  const KeySpace& space = stream_.keys();
  auto [low, high] = stretch(window);
  Key row = space.key_at(low + share * (high - low), window).key;

  // Overwrites thin the hot keys out, so the row has to be searched for.
  if (space.overwrites() != Overwrites::kNone) {
    const double precision = 0.25 / survivors(writes, versions, window);
    const double least_step = (high - low) * 1e-13;
    double share_at_low = 0;
    double share_at_high = 1;
    row.clear();
    while (high - low > least_step && (row.empty() || share_at_high - share_at_low > precision)) {
      const double middle = (low + high) / 2;
      if (middle <= low || middle >= high) break;
      KeySpace::Drawn drawn = space.key_at(middle, window);
      if (const double found = share_below(drawn.key, writes, versions, window); found <= share) {
        low = std::max(middle, drawn.below + drawn.weight);
        share_at_low = found;
        row = std::move(drawn.key);
      } else {
        high = std::min(middle, drawn.below);
        share_at_high = found;
      }
    }
  }
  // Rounding may step just outside the range.
  return range_.contains(row) && !row.empty()
             ? row
             : range_.start + (range_.start.empty() ? Key(1, '\0') : Key());
}

// That of the commonest prefix.
double TemplateSlice::indivisible_share(double from, double to) const {
  const Window window{from, to};
  const KeySpace& space = stream_.keys();
  Spectrum prefixes = space.prefixes_below(range_.end, range_.end.empty());
  prefixes.add(space.prefixes_below(range_.start, false), -1);
  const double heaviest =
      std::max(prefixes.heaviest(), end_.weight * space.preceding(end_, window) / window.length());
  return std::min(1.0, heaviest * window.length() / count_below(end_, window));
}

}  // namespace splitsim
