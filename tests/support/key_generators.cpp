#include "support/key_generators.h"

#include <cmath>
#include <limits>

namespace splitsim {
namespace {

std::string padded(std::uint64_t number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(width - digits.size(), '0') + digits;
}

std::string hex(std::uint64_t bits, std::size_t width) {
  std::string digits;
  for (; digits.size() < width; bits >>= 4) digits += "0123456789abcdef"[bits % 16];
  return digits;
}

std::discrete_distribution<int> zipf(int count, double skew) {
  std::vector<double> weights(count);
  for (int rank = 0; rank < count; ++rank) weights[rank] = std::pow(rank + 1, -skew);
  return {weights.begin(), weights.end()};
}

}  // namespace

const std::vector<KeyGenerator>& key_generators() {
  using Bits = std::mt19937_64;
  using Long = std::int64_t;
  static const std::vector<KeyGenerator> kGenerators = {
      {"{hex:16}", [](Bits& bits, Long, Long) { return hex(bits(), 16); }},
      {"{seq:12}", [](Bits&, Long write, Long) { return padded(write, 12); }},
      {"{uniform:16}|{seq:9}",
       [](Bits& bits, Long write, Long) {
         return padded(bits() % 16, 2) + "|" + padded(write, 9);
       }},
      {"user{uniform:5000}",
       [](Bits& bits, Long, Long) { return "user" + padded(bits() % 5000, 4); }},
      {"{zipf:20000,0.9}", [ranks = zipf(20000, 0.9)](
                               Bits& bits, Long, Long) mutable { return padded(ranks(bits), 5); }},
      {"{zipf:50,1.1}|{seq:9}",
       [ranks = zipf(50, 1.1)](Bits& bits, Long write, Long) mutable {
         return padded(ranks(bits), 2) + "|" + padded(write, 9);
       }},
      {"{hashed_zipf:20000,0.7}",
       [ranks = zipf(20000, 0.7)](Bits& bits, Long, Long) mutable {
         return hex(std::hash<std::string>()(std::to_string(ranks(bits))), 16);
       },
       true},
      {"{time}-{hex:8}",
       [](Bits& bits, Long, Long now) { return std::to_string(now) + "-" + hex(bits(), 8); }},
      {"{uniform:8}{reverse_time}",
       [](Bits& bits, Long, Long now) {
         return padded(bits() % 8, 1) + std::to_string(std::numeric_limits<Long>::max() - now);
       }},
      {R"(\x00{{{bytes:2})",
       [](Bits& bits, Long, Long) {
         return std::string{'\0', '{', static_cast<char>(bits()), static_cast<char>(bits())};
       }},
  };
  return kGenerators;
}

}  // namespace splitsim
