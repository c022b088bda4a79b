// The random parts of a key template. Each is a distribution over byte strings, laid out in key
// order on the line from 0 to 1.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/base/key.h"
#include "sim/base/random.h"
#include "workloads/flow/spectrum.h"

namespace splitsim {

class KeyField {
 public:
  // A value's stretch of the line. Without a value, `weight` is 0.
  struct Value {
    double below = 0;
    double weight = 0;
    std::size_t length = 0;
  };

  virtual ~KeyField() = default;

  // The value that `text` begins with, if any. `below` counts the values that make a key sort
  // before `text` whatever follows them.
  virtual Value match(std::string_view text) const = 0;
  // Appends the value whose stretch holds `share`.
  virtual Value append(double share, Key& key) const = 0;

  virtual Spectrum spectrum() const = 0;
  // Of the values that match() counts as below.
  virtual Spectrum spectrum_below(std::string_view text) const = 0;
  virtual double mean_length() const = 0;
};

using FieldRef = std::shared_ptr<const KeyField>;
using WeightedKeys = std::vector<std::pair<Key, double>>;

// `length` characters, each drawn evenly from the ascending `alphabet`.
FieldRef symbols_field(std::string alphabet, std::size_t length);
FieldRef hex_field(std::size_t length);
FieldRef bytes_field(std::size_t length);
// 0 to count - 1, zero-padded, with rank r weighted (r + 1)^-skew.
FieldRef ranks_field(std::uint64_t count, double skew);
// 16 hex digits of a hash of such a rank. `hash` picks the hash function.
FieldRef hashed_ranks_field(std::uint64_t count, double skew, Random hash);
// The keys may come in any order, and more than once.
FieldRef choice_field(WeightedKeys keys);

// Where text falls among the zero-padded numbers of one width.
struct DecimalMatch {
  std::uint64_t below;  // saturates
  bool matches;         // the text begins with that very number
};
DecimalMatch match_decimal(std::string_view text, std::size_t width);
void append_decimal(std::uint64_t number, std::size_t width, Key& key);

// The largest share that is still inside the line.
constexpr double kLastShare = 1 - 0x1p-53;

}  // namespace splitsim
