#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <span>

#include "workloads/flow/key_field.h"

namespace splitsim {
namespace {

class Symbols final : public KeyField {
 public:
  Symbols(std::string alphabet, std::size_t length)
      : alphabet_(std::move(alphabet)),
        length_(length),
        weights_(length),
        radix_(static_cast<double>(alphabet_.size())),
        count_(std::min(1e100, std::pow(radix_, static_cast<double>(length)))) {
    for (const char symbol : alphabet_) {
      for (std::size_t byte = static_cast<unsigned char>(symbol) + 1; byte <= 256; ++byte)
        ++symbols_below_[byte];
    }
    double weight = 1;
    for (double& at_place : weights_) at_place = weight /= radix_;
  }

  Value match(std::string_view text) const override {
    Value value{0, 1, length_};
    for (std::size_t i = 0; i < length_; ++i) {
      if (i == text.size()) return {value.below};
      const auto byte = static_cast<unsigned char>(text[i]);
      value.weight = weights_[i];
      value.below += value.weight * symbols_below_[byte];
      if (symbols_below_[byte + 1] == symbols_below_[byte]) return {value.below};
    }
    return value;
  }

  Value append(double share, Key& key) const override {
    double rest = share;
    const int last = static_cast<int>(alphabet_.size()) - 1;
    key.resize(key.size() + length_);
    for (char& letter : std::span(key).last(length_)) {
      const int symbol = std::min(last, static_cast<int>(rest * radix_));
      rest = rest * radix_ - symbol;
      letter = alphabet_[symbol];
    }
    return {share - rest / count_, 1 / count_, length_};
  }

  Spectrum spectrum() const override { return Spectrum::uniform(count_, 1 / count_); }
  Spectrum spectrum_below(std::string_view text) const override {
    return Spectrum::uniform(match(text).below * count_, 1 / count_);
  }
  double mean_length() const override { return static_cast<double>(length_); }

 private:
  std::string alphabet_;
  std::size_t length_;
  std::vector<double> weights_;           // of the prefixes that end at each place
  std::array<int, 257> symbols_below_{};  // each byte
  double radix_;
  double count_;
};

}  // namespace

FieldRef symbols_field(std::string alphabet, std::size_t length) {
  return std::make_shared<Symbols>(std::move(alphabet), length);
}

FieldRef hex_field(std::size_t length) { return symbols_field("0123456789abcdef", length); }

FieldRef bytes_field(std::size_t length) {
  std::string all(256, '\0');
  std::iota(all.begin(), all.end(), '\0');
  return symbols_field(all, length);
}

}  // namespace splitsim
