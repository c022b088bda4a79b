#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "workloads/flow/key_field.h"

namespace splitsim {
namespace {

class Symbols final : public KeyField {
 public:
  Symbols(std::string alphabet, std::size_t length)
      : alphabet_(std::move(alphabet)),
        length_(length),
        radix_(static_cast<double>(alphabet_.size())),
        count_(std::min(1e100, std::pow(radix_, static_cast<double>(length)))) {}

  Value match(std::string_view text) const override {
    const auto unsigned_byte = [](char symbol) { return static_cast<unsigned char>(symbol); };
    Value value{0, 1, length_};
    for (std::size_t i = 0; i < length_; ++i) {
      if (i == text.size()) return {value.below};
      const auto symbol =
          std::ranges::lower_bound(alphabet_, unsigned_byte(text[i]), {}, unsigned_byte);
      value.weight /= radix_;
      value.below += value.weight * static_cast<double>(symbol - alphabet_.begin());
      if (symbol == alphabet_.end() || *symbol != text[i]) return {value.below};
    }
    return value;
  }

  Value append(double share, Key& key) const override {
    double rest = share;
    for (std::size_t i = 0; i < length_; ++i) {
      const double symbol = std::min(radix_ - 1, std::floor(rest * radix_));
      rest = rest * radix_ - symbol;
      key += alphabet_[static_cast<std::size_t>(symbol)];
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
