#include "sim/storage/content.h"

#include <algorithm>

namespace splitsim {

template <class Visit>
void Content::for_each(Visit visit) const {
  for (const Content* link = this; link != nullptr && link->first_; link = link->rest_.get())
    visit(*link->first_);
}

Cells Content::cells() const {
  Cells total;
  for_each([&](const Part& part) { total += part.cells(); });
  return total;
}

Time Content::oldest() const {
  Time oldest = kNever;
  for_each([&](const Part& part) { oldest = std::min(oldest, part.oldest()); });
  return oldest;
}

Time Content::newest() const {
  Time newest = -kNever;
  for_each([&](const Part& part) { newest = std::max(newest, part.newest()); });
  return newest;
}

bool Content::absorb(const Part& part) {
  bool absorbed = false;
  for_each([&](Part& older) { absorbed = absorbed || older.absorb(part); });
  return absorbed;
}

void Content::append(std::unique_ptr<Part> part) {
  Content* link = this;
  for (; link->first_; link = link->rest_.get()) {
    if (!link->rest_) link->rest_ = std::make_unique<Content>();
  }
  link->first_ = std::move(part);
}

void Content::add(std::unique_ptr<Part> part) {
  if (!absorb(*part)) append(std::move(part));
}

void Content::add(const Content& newer) {
  newer.for_each([this](const Part& part) {
    if (!absorb(part)) append(part.clone());
  });
}

void Content::retain(const Retention& retention) {
  for (Content* link = this; link != nullptr && link->first_;) {
    link->first_->retain(retention);
    if (link->first_->cells().count > 0) {
      link = link->rest_.get();
    } else {
      const std::unique_ptr<Content> rest = std::move(link->rest_);
      *link = rest ? std::move(*rest) : Content();
    }
  }
}

Content Content::within(const KeyRange& range, bool whole) const {
  Content inside;
  for_each([&](const Part& part) {
    if (auto piece = part.within(range, whole)) inside.append(std::move(piece));
  });
  return inside;
}

template <class Measure>
double Content::mean_by_bytes(Measure measure) const {
  double sum = 0;
  for_each([&](const Part& part) { sum += part.cells().data_bytes * measure(part); });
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
  if (!rest_) return first_->row_at(share);
  Key best = first_row();
  for_each([&](const Part& part) {
    if (part.last_row() <= best || share_below(part.first_row()) > share) return;
    double low = 0;
    double high = 1;
    while ((high - low) * part.cells().count > 0.25 && high - low > 1e-12) {
      const double middle = (low + high) / 2;
      (share_below(part.row_at(middle)) <= share ? low : high) = middle;
    }
    best = std::max(best, low > 0 ? part.row_at(low) : part.first_row());
  });
  return best;
}

Key Content::first_row() const {
  Key first;
  for_each([&](const Part& part) {
    first = first.empty() ? part.first_row() : std::min(first, part.first_row());
  });
  return first;
}

Key Content::last_row() const {
  Key last;
  for_each([&](const Part& part) { last = std::max(last, part.last_row()); });
  return last;
}

}  // namespace splitsim
