#include "policies/presplit.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <numeric>
#include <utility>

#include "sim/base/text.h"

namespace splitsim {
namespace {

using Number = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                             boost::multiprecision::et_off>;

// Keys as numbers of fixed width, whose digits are the characters of `alphabet`.
struct Numerals {
  std::string alphabet;

  Number parse(const Key& key, const Origin& origin) const {
    Number number = 0;
    for (const char character : key) {
      const std::size_t digit = alphabet.find(character);
      if (digit == std::string::npos)
        throw InputError(origin,
                         fmt::format("{} may hold only the digits {}", in_quotes(key), alphabet));
      number = number * alphabet.size() + digit;
    }
    return number;
  }

  Key print(Number number, std::size_t width) const {
    Key key(width, alphabet[0]);
    for (std::size_t i = width; i-- > 0; number /= alphabet.size())
      key[i] = alphabet[static_cast<std::size_t>(number % alphabet.size())];
    return key;
  }

  // The keys between `parts` equal steps through `span`.
  std::vector<Key> cut(const Number& first, const Number& span, int parts,
                       std::size_t width) const {
    const Number step = span / parts;
    std::vector<Key> keys;
    for (int i = 1; i < parts; ++i) keys.push_back(print(first + step * i, width));
    return keys;
  }
};

const Numerals kHex = {"0123456789abcdef"};
const Numerals kDecimal = {"0123456789"};
const Numerals kBase64 = {"+/0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"};

// Up to ten regions, one character is enough. Beyond, as many as bring each within 5% of even.
std::vector<Key> split_base64(const PresplitRequest& request) {
  constexpr int kMostWithOneCharacter = 10;
  if (request.first || request.last)
    throw InputError(request.origin, "the base64 algorithm takes no first and last key");
  const std::int64_t regions = request.regions;
  std::vector<Key> keys;
  if (regions <= kMostWithOneCharacter) {
    for (std::int64_t i = 1; i < regions; ++i)
      keys.push_back(kBase64.print(i * (64 / regions) - 1, 1));
    return keys;
  }
  std::size_t width = 1;
  std::int64_t span = 64;
  const auto is_uneven = [&] {
    return 100 * (span / regions) * regions < 95 * span ||
           100 * ((span + regions - 1) / regions) * regions > 105 * span;
  };
  for (; is_uneven(); span *= 64) ++width;
  for (std::int64_t i = 1; i < regions; ++i)
    keys.push_back(kBase64.print(i * span / regions, width));
  return keys;
}

std::vector<Key> split_numbers(const PresplitRequest& request, const Numerals& numerals) {
  const Key last_row = lower_case(request.last.value_or(Key(8, numerals.alphabet.back())));
  const Number first = numerals.parse(lower_case(request.first.value_or("0")), request.origin);
  const Number last = numerals.parse(last_row, request.origin);
  if (last <= first) throw InputError(request.origin, "the last key must come after the first");
  if (last - first + 1 < request.regions)
    throw InputError(request.origin, "there are fewer keys from first to last than regions");
  return numerals.cut(first, last - first + 1, request.regions, last_row.size());
}

// HBase's Bytes.split: `parts` + 1 keys, the outer ones included.
std::vector<Key> split_bytes(Key first, Key last, int parts, bool inclusive, const Origin& origin) {
  Numerals bytes{std::string(256, '\0')};
  std::iota(bytes.alphabet.begin(), bytes.alphabet.end(), '\0');
  std::size_t width = std::max(first.size(), last.size());
  const auto padded = [&](Key key) {
    key.resize(width, '\0');
    return key;
  };
  const auto span = [&] {
    return bytes.parse(padded(last), origin) - bytes.parse(padded(first), origin) +
           (inclusive ? 1 : 0);
  };
  if (padded(last) <= padded(first))
    throw InputError(origin, "the last key must come after the first, and by more than zero bytes");
  while (span() < parts) {
    ++width;
    first = padded(first);
    last = padded(last);
  }
  std::vector<Key> keys = bytes.cut(bytes.parse(padded(first), origin), span(), parts, width);
  keys.insert(keys.begin(), first);
  keys.push_back(last);
  return keys;
}

std::vector<Key> split_uniformly(const PresplitRequest& request) {
  const std::vector<Key> keys =
      split_bytes(request.first.value_or(""), request.last.value_or(Key(8, '\xFF')),
                  request.regions, true, request.origin);
  return {keys.begin() + 1, keys.end() - 1};
}

std::vector<Key> split_range(const PresplitRequest& request) {
  if (!request.first || !request.last || request.first->empty())
    throw InputError(request.origin, "the range algorithm needs a first and a last key");
  if (request.regions < 3)
    throw InputError(request.origin,
                     "the range algorithm needs at least 3 regions, as two lie outside the range");
  if (*request.last <= *request.first)
    throw InputError(request.origin, "the last key must come after the first");
  if (request.regions == 3) return {*request.first, *request.last};
  return split_bytes(*request.first, *request.last, request.regions - 2, false, request.origin);
}

}  // namespace

std::vector<Key> presplit(const PresplitRequest& request) {
  const std::string algorithm = lower_case(request.algorithm);
  if (algorithm == "hex" || algorithm == "hexstringsplit") return split_numbers(request, kHex);
  if (algorithm == "decimal" || algorithm == "decimalstringsplit")
    return split_numbers(request, kDecimal);
  if (algorithm == "uniform" || algorithm == "uniformsplit") return split_uniformly(request);
  if (algorithm == "range") return split_range(request);
  if (algorithm == "base64") return split_base64(request);
  if (algorithm == "quantile")
    throw InputError(request.origin, "the quantile algorithm needs a file of keys");
  throw InputError(
      request.origin,
      "there is no pre-split algorithm " + in_quotes(request.algorithm) +
          suggestion(algorithm, {"hex", "decimal", "uniform", "range", "base64", "quantile"}));
}

double largest_share_of_even_keys(const PresplitRequest& request) {
  const std::string algorithm = lower_case(request.algorithm);
  if (algorithm == "range") return 1.0 / (request.regions - 2);
  const Numerals* numerals = algorithm == "base64"              ? &kBase64
                             : algorithm.starts_with("hex")     ? &kHex
                             : algorithm.starts_with("decimal") ? &kDecimal
                                                                : nullptr;
  const std::vector<Key> keys = presplit(request);
  if (numerals == nullptr || keys.empty()) return 1.0 / request.regions;
  const auto parse = [&](const Key& key) { return numerals->parse(key, request.origin); };
  const Number first = request.first ? parse(lower_case(*request.first)) : 0;
  const Number end = parse(request.last ? lower_case(*request.last)
                                        : Key(keys[0].size(), numerals->alphabet.back())) +
                     1;
  Number before = first;
  Number largest = end - parse(keys.back());
  for (const Key& key : keys)
    largest = std::max(largest, parse(key) - std::exchange(before, parse(key)));
  return static_cast<double>(largest * 1'000'000'000 / (end - first)) / 1e9;
}

std::optional<Key> arithmetic_middle(const std::string& algorithm, const KeyRange& range) try {
  if (algorithm == "uniform")
    return split_bytes(range.start, range.end.empty() ? Key(8, '\xFF') : range.end, 2, false,
                       {})[1];
  const Numerals& numerals = algorithm == "hex" ? kHex : kDecimal;
  const Key last_row(8, numerals.alphabet.back());
  const Number end = numerals.parse(range.end.empty() ? last_row : lower_case(range.end), {});
  const Number sum = numerals.parse(lower_case(range.start), {}) + end +
                     (end == numerals.parse(last_row, {}) ? 1 : 0);
  const Key digits =
      numerals.print(sum / 2, std::max({last_row.size(), range.start.size(), range.end.size()}));
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - last_row.size()));
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace splitsim
