#include "policies/presplit.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <numeric>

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
  if (algorithm == "hex" || algorithm == "hexstringsplit")
    return split_numbers(request, {"0123456789abcdef"});
  if (algorithm == "decimal" || algorithm == "decimalstringsplit")
    return split_numbers(request, {"0123456789"});
  if (algorithm == "uniform" || algorithm == "uniformsplit") return split_uniformly(request);
  if (algorithm == "range") return split_range(request);
  throw InputError(request.origin,
                   "there is no pre-split algorithm " + in_quotes(request.algorithm) +
                       suggestion(algorithm, {"hex", "decimal", "uniform", "range"}));
}

}  // namespace splitsim
