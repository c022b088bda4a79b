#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/pace.h"
#include "workloads/flow/key_template.h"

namespace splitsim {

// Some of a stream's writes, by their numbers.
struct Window {
  double from;
  double to;

  double length() const { return to - from; }
};

// Where a stream's keys fall. The random parts before the first counter are a key's prefix: chance
// picks the prefix, and within it keys ascend or descend with the stream's progress.
class KeySpace {
 public:
  enum class Overwrites : std::uint8_t { kNone, kWithinMillisecond, kAnyTime };

  // A key's place among the stream's keys.
  struct Place {
    double below = 0;   // the share of writes with a lower prefix
    double weight = 0;  // the share with this key's prefix, if a counter follows it
    double cut = 0;     // the write at which that counter passes the key
  };
  static constexpr Place kEnd = {1, 0, 0};

  struct Drawn {
    Key key;
    double below;  // the key's own stretch of the line, where no counter blurs it
    double weight;
  };

  // `key_length` is for keys whose parts only stand in for the real ones.
  KeySpace(std::vector<KeyPart> parts, std::shared_ptr<const Pace> pace, Time epoch_time,
           std::optional<double> key_length = std::nullopt);

  // Whether a counter decides where among a region's keys a write lands.
  bool is_ordered_by_counter() const {
    return prefix_parts_ < parts_.size() && prefix_tails_[0].heaviest() > 1e-7;
  }
  // Whether every stream of this template writes the very same keys.
  bool is_pure_sequence() const;

  Overwrites overwrites() const { return overwrites_; }
  double mean_length() const { return mean_length_; }
  const Pace& pace() const { return *pace_; }

  Place place(std::string_view key) const;
  // Whether the write of this number sorts before the place, given that it has the place's prefix.
  bool precedes(const Place& place, double write) const {
    return descending_ ? write >= place.cut : write < place.cut;
  }
  // How many of the window's writes would, if all had it.
  double preceding(const Place& place, Window window) const;
  // The key with `share` of the window's writes below it.
  Drawn key_at(double share, Window window) const;

  // The whole keys whose prefix is below that of `key`, or all of them for an empty one at the end.
  Spectrum keys_below(std::string_view key, bool at_end) const {
    return spectrum_below(key, at_end, tails_);
  }
  Spectrum prefixes_below(std::string_view key, bool at_end) const {
    return spectrum_below(key, at_end, prefix_tails_);
  }
  Spectrum keys_with_prefix(const Place& place) const;

 private:
  struct Walk {
    double below = 0;
    double weight = 1;
    std::string_view rest;
  };

  Walk walk(std::string_view text, std::size_t first_part) const;
  double write_at_counter(std::string_view text) const;
  double append_counter(const KeyPart& part, double write, Key& key) const;
  Spectrum spectrum_below(std::string_view key, bool at_end,
                          const std::vector<Spectrum>& tails) const;

  std::vector<KeyPart> parts_;
  std::shared_ptr<const Pace> pace_;
  Time epoch_time_;
  std::size_t prefix_parts_;
  bool descending_ = false;
  double mean_length_ = 0;
  Overwrites overwrites_ = Overwrites::kNone;
  std::vector<Spectrum> tails_;         // of the parts from each on
  std::vector<Spectrum> prefix_tails_;  // likewise, within the prefix
};

}  // namespace splitsim
