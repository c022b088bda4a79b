#include "workloads/flow/key_template.h"

#include <fmt/format.h>

#include "input/key_file.h"
#include "input/limits.h"

namespace splitsim {
namespace {

constexpr std::size_t kMostParts = 64;

[[noreturn]] void reject(const TemplateSpec& spec, const std::string& cause) {
  throw InputError(spec.origin,
                   fmt::format("in the key template {}: {}", in_quotes(spec.text), cause));
}

// Literal text and the insides of braces by turns, beginning and ending with literal text.
std::vector<std::string> cut_at_braces(const TemplateSpec& spec) {
  std::vector<std::string> pieces(1);
  for (std::string_view rest = spec.text; !rest.empty();) {
    if (rest.starts_with("{{") || rest.starts_with("}}")) {
      pieces.back() += rest[0];
      rest.remove_prefix(2);
    } else if (rest[0] == '{') {
      const std::size_t close = rest.find('}');
      if (close == std::string_view::npos)
        reject(spec, "a brace never closes; write {{ for a literal one");
      pieces.emplace_back(rest.substr(1, close - 1));
      pieces.emplace_back();
      rest.remove_prefix(close + 1);
    } else {
      pieces.back() += rest[0];
      rest.remove_prefix(1);
    }
  }
  if (pieces.size() > 2 * kMostParts + 1)
    reject(spec, fmt::format("a template may have at most {} parts", kMostParts));
  return pieces;
}

std::uint64_t count_in(std::string_view text, double most, const std::string& form,
                       const TemplateSpec& spec) {
  const auto count = to_number(trim(text));
  if (!count || *count < 1 || *count > most ||
      *count != static_cast<double>(static_cast<std::uint64_t>(*count))) {
    reject(spec, fmt::format("{} needs a whole number from 1 to {}", form, most));
  }
  return static_cast<std::uint64_t>(
      to_integer(trim(text)).value_or(static_cast<std::int64_t>(*count)));
}

}  // namespace

KeyTemplate::KeyTemplate(const TemplateSpec& spec, std::vector<InputFile>& files,
                         std::vector<std::string>& warnings) {
  const std::vector<std::string> pieces = cut_at_braces(spec);
  const auto literal = [&](std::size_t index) {
    const auto key = parse_key(pieces[index]);
    if (!key) reject(spec, "it ends inside a \\xHH escape");
    if (const auto doubt = doubt_about_key(pieces[index]))
      warnings.push_back(spec.origin.short_text() + ": " + *doubt);
    return *key;
  };
  if (const Key first = literal(0); !first.empty()) add({choice_field({{first, 1}})});
  for (std::size_t i = 1; i < pieces.size(); i += 2)
    add_part(pieces[i], literal(i + 1), spec, files, warnings);

  const double length = mean_length();
  if (length == 0 || length > limits::kKeyBytes)
    reject(spec, fmt::format("HBase's keys have 1 to {} bytes", limits::kKeyBytes));
}

KeyTemplate::KeyTemplate(const std::vector<KeyPart>& parts) {
  for (const KeyPart& part : parts) add(part);
}

double KeyTemplate::mean_length() const {
  double length = 0;
  for (const KeyPart& part : parts(0)) length += part.mean_length();
  return length;
}

void KeyTemplate::add(KeyPart part) {
  makers_.emplace_back([part = std::move(part)](Random /*hash*/) { return part; });
}

void KeyTemplate::add_part(std::string_view text, const Key& next_literal, const TemplateSpec& spec,
                           std::vector<InputFile>& files, std::vector<std::string>& warnings) {
  constexpr double kMostRanks = 1e18;
  const std::size_t colon = std::min(text.find(':'), text.size());
  const std::string kind = lower_case(trim(text.substr(0, colon)));
  const std::string_view arguments = text.substr(std::min(colon + 1, text.size()));
  const auto width = [&] {
    return static_cast<std::size_t>(
        count_in(arguments, limits::kKeyBytes, "{" + kind + ":N}", spec));
  };

  if (kind == "pick") {
    // Keys of different lengths sort by what follows them too, so that becomes part of each.
    WeightedKeys keys = read_all_weighted_keys(
        files.emplace_back(locate(std::string(trim(arguments)), spec.folder, spec.origin)),
        spec.escaped_files, warnings, spec.salt);
    for (auto& [key, weight] : keys) key += next_literal;
    return add({choice_field(std::move(keys))});
  }
  if (kind == "hex" || kind == "bytes") {
    add({kind == "hex" ? hex_field(width()) : bytes_field(width())});
  } else if (kind == "seq") {
    sequence_width_ = sequence_width_ == 0 ? width() : std::min(sequence_width_, width());
    add({.counter = Counter::kSequence, .width = width()});
  } else if (kind == "time" || kind == "reverse_time") {
    if (!arguments.empty()) reject(spec, "{" + kind + "} takes no argument");
    add(kind == "time" ? KeyPart{.counter = Counter::kTime, .width = 13}
                       : KeyPart{.counter = Counter::kReverseTime, .width = 19});
  } else if (kind == "uniform") {
    add({ranks_field(count_in(arguments, kMostRanks, "{uniform:K}", spec), 0)});
  } else if (kind == "zipf" || kind == "hashed_zipf") {
    const std::size_t comma = std::min(arguments.find(','), arguments.size());
    const std::uint64_t count =
        count_in(arguments.substr(0, comma), kMostRanks, "K in {" + kind + ":K,S}", spec);
    const double skew =
        to_number(trim(arguments.substr(std::min(comma + 1, arguments.size())))).value_or(-1);
    if (skew < 0 || skew > 10)
      reject(spec, "S in {" + kind + ":K,S} needs a number from 0 to 10, such as 0.99");
    if (kind == "zipf") {
      add({ranks_field(count, skew)});
    } else {
      makers_.emplace_back(
          [count, skew](Random hash) { return KeyPart{hashed_ranks_field(count, skew, hash)}; });
    }
  } else {
    reject(spec, "there is no part " + in_quotes(kind) +
                     suggestion(kind, {"hex", "bytes", "seq", "time", "reverse_time", "uniform",
                                       "zipf", "hashed_zipf", "pick"}));
  }
  if (!next_literal.empty()) add({choice_field({{next_literal, 1}})});
}

std::vector<KeyPart> KeyTemplate::parts(std::uint64_t seed) const {
  std::vector<KeyPart> made;
  for (const PartMaker& make : makers_) made.push_back(make(Random(seed).fork("key hash")));
  return made;
}

}  // namespace splitsim
