#include "workloads/flow/key_space.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

namespace splitsim {
namespace {

constexpr auto kLargestLong = static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max());

std::vector<Spectrum> tails_of(std::span<const KeyPart> parts) {
  std::vector<Spectrum> tails(parts.size() + 1, Spectrum::uniform(1, 1));
  for (std::size_t i = parts.size(); i-- > 0;)
    tails[i] = parts[i].field ? parts[i].field->spectrum() * tails[i + 1] : tails[i + 1];
  return tails;
}

}  // namespace

KeySpace::KeySpace(std::vector<KeyPart> parts, std::shared_ptr<const Pace> pace, Time epoch_time,
                   std::optional<double> key_length)
    : parts_(std::move(parts)),
      pace_(std::move(pace)),
      epoch_time_(epoch_time),
      prefix_parts_(static_cast<std::size_t>(std::ranges::find(parts_, nullptr, &KeyPart::field) -
                                             parts_.begin())),
      tails_(tails_of(parts_)),
      prefix_tails_(tails_of(std::span(parts_).first(prefix_parts_))) {
  constexpr double kNegligibleRepeats = 1e-4;
  bool numbered = false;
  for (KeyPart& part : parts_) {
    if (part.counter == Counter::kSequence) {
      numbered = true;
      part.width = std::max(
          part.width,
          static_cast<std::size_t>(std::ceil(std::log10(std::max(1.0, pace_->total())) - 1e-9)));
    }
    mean_length_ += part.mean_length();
  }
  mean_length_ = key_length.value_or(mean_length_);
  const double heaviest = tails_[0].heaviest();
  if (prefix_parts_ == parts_.size()) {
    if (heaviest * pace_->total() > kNegligibleRepeats) overwrites_ = Overwrites::kAnyTime;
    return;
  }
  descending_ = parts_[prefix_parts_].counter == Counter::kReverseTime;
  if (!numbered && heaviest * (pace_->peak_rate() / 1000 - 1) > kNegligibleRepeats)
    overwrites_ = Overwrites::kWithinMillisecond;
}

bool KeySpace::is_pure_sequence() const {
  return tails_[0].heaviest() > 1 - 1e-9 && std::ranges::all_of(parts_, [](const KeyPart& part) {
           return part.field || part.counter == Counter::kSequence;
         });
}

// Matches the random parts from `first_part` up to the next counter.
KeySpace::Walk KeySpace::walk(std::string_view text, std::size_t first_part) const {
  Walk walk{.rest = text};
  for (std::size_t i = first_part; i < parts_.size(); ++i) {
    if (!parts_[i].field) return walk;
    const KeyField::Value value = parts_[i].field->match(walk.rest);
    walk.below += walk.weight * value.below;
    walk.weight *= value.weight;
    if (walk.weight == 0) return walk;
    walk.rest.remove_prefix(value.length);
  }
  return {walk.below + (walk.rest.empty() ? 0 : walk.weight), 0, {}};
}

KeySpace::Place KeySpace::place(std::string_view key) const {
  constexpr double kNegligibleWrites = 0.01;
  const Walk prefix = walk(key, 0);
  if (prefix.weight * pace_->total() < kNegligibleWrites) return {prefix.below};
  return {prefix.below, prefix.weight, write_at_counter(prefix.rest)};
}

double KeySpace::write_at_counter(std::string_view text) const {
  const KeyPart& part = parts_[prefix_parts_];
  const auto [number, matches] = match_decimal(text, part.width);
  const double within = matches ? walk(text.substr(part.width), prefix_parts_ + 1).below : 0;
  if (part.counter == Counter::kSequence) return static_cast<double>(number) + within;
  const double millisecond =
      descending_ ? static_cast<double>(kLargestLong - std::min(number, kLargestLong))
                  : static_cast<double>(number);
  const double since_start = millisecond - static_cast<double>(epoch_time_) / kMillisecond +
                             (descending_ ? 1 - within : within);
  return pace_->writes_by(from_seconds(since_start / 1000));
}

double KeySpace::preceding(const Place& place, Window window) const {
  return std::clamp(descending_ ? window.to - place.cut : place.cut - window.from, 0.0,
                    std::max(0.0, window.length()));
}

// Gives how far the write is through the counter's value, in key order.
double KeySpace::append_counter(const KeyPart& part, double write, Key& key) const {
  if (part.counter == Counter::kSequence) {
    append_decimal(static_cast<std::uint64_t>(std::min(write, 0x1p63)), part.width, key);
    return write - std::floor(write);
  }
  const Time time = epoch_time_ + pace_->time_of(std::min(write, pace_->total()));
  const auto millisecond = static_cast<std::uint64_t>(time / kMillisecond);
  const bool reverse = part.counter == Counter::kReverseTime;
  append_decimal(reverse ? kLargestLong - millisecond : millisecond, part.width, key);
  const double within = static_cast<double>(time % kMillisecond) / kMillisecond;
  return reverse ? kLastShare - within : within;
}

KeySpace::Drawn KeySpace::key_at(double share, Window window) const {
  Drawn drawn{.below = 0, .weight = 1};
  double rest = std::clamp(share, 0.0, kLastShare);
  double write = window.from;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (const FieldRef& field = parts_[i].field) {
      const KeyField::Value value = field->append(rest, drawn.key);
      drawn.below += drawn.weight * value.below;
      drawn.weight *= value.weight;
      rest =
          value.weight > 0 ? std::clamp((rest - value.below) / value.weight, 0.0, kLastShare) : 0.5;
    } else if (i == prefix_parts_) {
      write =
          descending_ ? window.to - rest * window.length() : window.from + rest * window.length();
      rest = append_counter(parts_[i], write, drawn.key);
      drawn.below = share;
      drawn.weight = 0;
    } else {
      append_counter(parts_[i], write, drawn.key);
    }
  }
  return drawn;
}

Spectrum KeySpace::spectrum_below(std::string_view key, bool at_end,
                                  const std::vector<Spectrum>& tails) const {
  if (at_end) return tails[0];
  Spectrum below;
  Spectrum matched = Spectrum::uniform(1, 1);
  for (std::size_t i = 0; i < prefix_parts_; ++i) {
    const KeyField& field = *parts_[i].field;
    below.add(matched * field.spectrum_below(key) * tails[i + 1]);
    const KeyField::Value value = field.match(key);
    if (value.weight == 0) return below;
    matched = matched * Spectrum::uniform(1, value.weight);
    key.remove_prefix(value.length);
  }
  if (prefix_parts_ == parts_.size() && !key.empty()) below.add(matched);
  return below;
}

Spectrum KeySpace::keys_with_prefix(const Place& place) const {
  return place.weight > 0 ? Spectrum::uniform(1, place.weight) * tails_[prefix_parts_] : Spectrum();
}

}  // namespace splitsim
