#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace splitsim {

// SplitMix64's finaliser: a bijection in which every input bit moves every output bit.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

// A stream of random numbers, small enough for every region to own several. Each random component
// forks a stream by name, so that what one draws never changes what another gets.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(std::uint64_t seed = 0) : state_(scramble(seed)) {}

  Random fork(std::uint64_t name) const { return Random(state_ ^ scramble(name + kStep)); }
  Random fork(std::string_view name) const;

  double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }  // in [0, 1)
  double normal();
  double exponential();
  // From 0 to count - 1. A choice of one draws nothing.
  std::size_t below(std::size_t count) {
    return count == 1 ? 0 : static_cast<std::size_t>(__uint128_t{(*this)()} * count >> 64);
  }

  // Unlike std::shuffle, gives the same order with every standard library.
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() { return scramble(state_ += kStep); }

 private:
  static constexpr std::uint64_t kStep = 0x9E3779B97F4A7C15;

  std::uint64_t state_;
};

}  // namespace splitsim
