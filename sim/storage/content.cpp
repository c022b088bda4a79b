#include "sim/storage/content.h"

#include <algorithm>

namespace splitsim {

Cells Content::cells() const {
  Cells total;
  for (const auto& part : parts_) total += part->cells();
  return total;
}

Time Content::oldest() const {
  Time oldest = kNever;
  for (const auto& part : parts_) oldest = std::min(oldest, part->oldest());
  return oldest;
}

Time Content::newest() const {
  Time newest = -kNever;
  for (const auto& part : parts_) newest = std::max(newest, part->newest());
  return newest;
}

bool Content::absorb(const Part& part) {
  return std::ranges::any_of(parts_, [&](const auto& older) { return older->absorb(part); });
}

void Content::add(std::unique_ptr<Part> part) {
  if (!absorb(*part)) parts_.push_back(std::move(part));
}

void Content::add(const Content& newer) {
  for (const auto& part : newer.parts_) {
    if (!absorb(*part)) parts_.push_back(part->clone());
  }
}

void Content::retain(const Retention& retention) {
  for (const auto& part : parts_) part->retain(retention);
  std::erase_if(parts_, [](const auto& part) { return part->cells().count <= 0; });
}

Content Content::within(const KeyRange& range, bool whole) const {
  Content inside;
  for (const auto& part : parts_) {
    if (auto piece = part->within(range, whole)) inside.parts_.push_back(std::move(piece));
  }
  return inside;
}

template <class Measure>
double Content::mean_by_bytes(Measure measure) const {
  double sum = 0;
  for (const auto& part : parts_) sum += part->cells().data_bytes * measure(*part);
  return sum / cells().data_bytes;
}

double Content::share_below(std::string_view key) const {
  return mean_by_bytes([key](const Part& part) { return part.share_below(key); });
}

double Content::median_scatter() const {
  return mean_by_bytes([](const Part& part) { return part.median_scatter(); });
}

double Content::indivisible_share() const {
  return mean_by_bytes([](const Part& part) { return part.indivisible_share(); });
}

// The answer is the highest row, of any part, that has at most `share` of all bytes below it.
Key Content::row_at(double share) const {
  if (parts_.size() == 1) return parts_[0]->row_at(share);
  Key best = first_row();
  for (const auto& part : parts_) {
    if (part->last_row() <= best || share_below(part->first_row()) > share) continue;
    double low = 0;
    double high = 1;
    while ((high - low) * part->cells().count > 0.25) {
      const double middle = (low + high) / 2;
      (share_below(part->row_at(middle)) <= share ? low : high) = middle;
    }
    best = std::max(best, low > 0 ? part->row_at(low) : part->first_row());
  }
  return best;
}

Key Content::first_row() const {
  Key first = parts_[0]->first_row();
  for (std::size_t i = 1; i < parts_.size(); ++i) first = std::min(first, parts_[i]->first_row());
  return first;
}

Key Content::last_row() const {
  Key last;
  for (const auto& part : parts_) last = std::max(last, part->last_row());
  return last;
}

}  // namespace splitsim
