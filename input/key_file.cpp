#include "input/key_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "input/key_hash.h"
#include "input/limits.h"
#include "input/salt.h"
#include "input/text/line_reader.h"
#include "input/text/quantity.h"
#include "input/text/words.h"

namespace splitsim {
namespace {

// Calls `visit` with each line's text and number.
template <class Visit>
void for_each_line(const InputFile& file, Visit visit) {
  LineReader reader(file);
  std::vector<char> storage;
  std::int64_t number = 0;
  std::size_t bytes = 0;
  for (auto block = reader.read_block(storage, 0); !block.empty();
       block = reader.read_block(storage, number)) {
    bytes += block.size();
    if (bytes > limits::kKeyFileBytes)
      throw InputError(file.at(number), "a file of keys may hold at most 4 GB");
    for (std::string_view rest(block.data(), block.size()); !rest.empty();)
      visit(take_line(rest), ++number);
  }
}

Key unescape(std::string_view text, const Origin& origin) {
  auto key = parse_key(text);
  if (!key) throw InputError(origin, "the key " + in_quotes(text) + " ends inside a \\xHH escape");
  return std::move(*key);
}

void check_length(std::string_view key, const InputFile& file, std::int64_t line) {
  if (key.size() > limits::kKeyBytes)
    throw InputError(file.at(line),
                     fmt::format("HBase's keys have at most {} bytes", limits::kKeyBytes));
}

std::optional<std::string> doubt_about_line(std::string_view key) {
  if (key.starts_with(' ') || key.ends_with(' ') || key.ends_with('\t'))
    return "the blanks around " + in_quotes(key) + " count as part of the key";
  return doubt_about_key(key);
}

struct KeyLine {
  std::string key;
  std::string_view weight;  // empty if there is none
};

KeyLine cut_key_line(std::string_view line) {
  const std::size_t tab = std::min(line.find('\t'), line.size());
  const std::string_view key = line.substr(0, tab);
  const std::string_view rest = line.substr(std::min(tab + 1, line.size()));
  const std::string_view weight = trim(rest.substr(0, rest.find('\t')));
  const auto is_quoted = [](std::string_view text) {
    return text.size() >= 2 && text.front() == '"' && text.back() == '"';
  };
  // Only a quoted weight shows that the key's quotes are not its own bytes.
  if (!is_quoted(key) || !is_quoted(weight)) return {std::string(key), weight};
  KeyLine unquoted{.weight = weight.substr(1, weight.size() - 2)};
  for (std::size_t i = 1; i + 1 < key.size(); i += key[i] == '"' ? 2 : 1) unquoted.key += key[i];
  return unquoted;
}

bool is_column_name(std::string_view text) {
  const std::string name = lower_case(text);
  return !name.empty() && name != "nan" && name != "inf" && name != "n/a" &&
         name.find_first_of("0123456789!") == std::string::npos;
}

// Reads a file's weights, and notices where its lines may not mean what their author thought.
class WeightReader {
 public:
  explicit WeightReader(const InputFile& file) : file_(file) {}

  double read(const KeyLine& line, std::int64_t number) {
    if (line.weight.empty()) {
      if (first_without_ == 0) first_without_ = number;
      const std::size_t mark = line.key.find_first_of(",;");
      all_like_csv_ = all_like_csv_ && mark != std::string::npos &&
                      parse_local_number(line.key.substr(mark + 1), '.');
      return 1;
    }
    any_weight_ = true;
    total_line_ = labels_a_total(line.key) ? number : 0;
    const auto weight = parse_local_number(line.weight, '.');
    if (!weight || *weight < 0) {
      throw InputError(file_.at(number), "the weight " + in_quotes(line.weight) +
                                             " after the tab is not a number from 0 up");
    }
    const std::size_t mark = line.weight.find_last_of(".,");
    has_whole_ |= mark == std::string_view::npos;
    if (mark == std::string_view::npos) return *weight;
    if (weight != parse_local_number(line.weight, ',')) {
      if (first_ambiguous_ == 0) first_ambiguous_ = number;
      has_ambiguous_point_ |= line.weight[mark] == '.';
    } else if (*weight != std::trunc(*weight)) {
      (line.weight[mark] == ',' ? has_decimal_comma_ : has_decimal_point_) = true;
    }
    if (has_decimal_comma_ && first_ambiguous_ > 0) {
      throw InputError(file_.at(first_ambiguous_),
                       "other weights have a decimal comma, so this one can be read two ways; "
                       "write weights with a decimal point, and without marks for thousands");
    }
    return *weight;
  }

  std::optional<std::string> doubt() const {
    if (total_line_ > 0)
      return file_.at(total_line_).text() + ": this row of totals counts as a key";
    if (has_ambiguous_point_ && has_whole_ && !has_decimal_point_) {
      return file_.at(first_ambiguous_).text() +
             ": points in weights were taken to mark decimals; remove them if they mark thousands";
    }
    if (first_without_ == 0 || (!any_weight_ && !all_like_csv_)) return std::nullopt;
    return file_.at(first_without_).text() +
           (any_weight_ ? ": unlike others this line has no weight, and is a key of weight 1"
                        : ": each whole line is a key; a weight needs a tab before it");
  }

 private:
  const InputFile& file_;
  std::int64_t first_without_ = 0;
  std::int64_t first_ambiguous_ = 0;
  std::int64_t total_line_ = 0;
  bool any_weight_ = false;
  bool all_like_csv_ = true;
  bool has_whole_ = false;
  bool has_ambiguous_point_ = false;
  bool has_decimal_point_ = false;
  bool has_decimal_comma_ = false;
};

}  // namespace

std::vector<SplitKey> read_splits_file(const InputFile& file, std::vector<std::string>& warnings) {
  std::vector<SplitKey> keys;
  std::int64_t first_blank = 0;
  bool doubted = false;
  for_each_line(file, [&](std::string_view line, std::int64_t number) {
    if (line.empty()) {
      first_blank = first_blank > 0 ? first_blank : number;
      return;
    }
    if (keys.size() >= limits::kRegions)
      throw InputError(file.at(number), fmt::format("a scenario may start with at most {} regions",
                                                    limits::kRegions));
    check_length(keys.emplace_back(SplitKey{unescape(line, file.at(number)), file.at(number)}).key,
                 file, number);
    if (const auto doubt = doubted ? std::nullopt : doubt_about_line(line)) {
      warnings.push_back(file.at(number).text() + ": " + *doubt);
      doubted = true;
    }
  });
  if (keys.empty())
    warnings.push_back(file.at(0).text() + ": there are no split keys in this file");
  if (first_blank > 0)
    warnings.push_back(file.at(first_blank).text() +
                       ": skipped a blank line, for which HBase's shell would refuse the table");
  return keys;
}

std::vector<Key> sort_split_keys(std::vector<SplitKey> keys) {
  std::ranges::stable_sort(keys, {}, &SplitKey::key);
  std::vector<Key> sorted;
  for (SplitKey& each : keys) {
    if (each.key.empty()) throw InputError(each.origin, "HBase refuses an empty split key");
    if (!sorted.empty() && sorted.back() == each.key) {
      throw InputError(each.origin,
                       fmt::format("the split key '{}' is given twice, which HBase refuses",
                                   print_key(each.key)));
    }
    sorted.push_back(std::move(each.key));
  }
  return sorted;
}

std::optional<std::string> read_weighted_keys(
    const InputFile& file, bool escaped, const std::function<void(std::string_view, double)>& visit,
    int salt) {
  Key salted;
  const auto give = [&](std::string_view key, double weight) {
    if (salt < 2) return visit(key, weight);
    salted.clear();
    append_salt(salted, hash_key(key), salt);
    visit(salted.append(key), weight);
  };
  WeightReader weights(file);
  std::optional<std::string> doubt;
  bool first = true;
  bool any = false;
  for_each_line(file, [&](std::string_view text, std::int64_t number) {
    if (text.find_first_not_of(" \t") == std::string_view::npos) return;
    const KeyLine line = cut_key_line(text);
    if (std::exchange(first, false) && is_column_name(line.weight)) return;
    const double weight = weights.read(line, number);
    if (line.key.empty())
      throw InputError(file.at(number), "the key is empty, which HBase refuses");
    check_length(line.key, file, number);
    if (!doubt && (escaped || line.key.ends_with(' '))) {
      if (const auto cause = doubt_about_line(line.key))
        doubt = file.at(number).text() + ": " + *cause;
    }
    if (weight == 0) return;
    any = true;
    escaped ? give(unescape(line.key, file.at(number)), weight) : give(line.key, weight);
  });
  if (!any) throw InputError(file.at(0), "there are no keys in this file");
  return doubt ? doubt : weights.doubt();
}

std::vector<std::pair<Key, double>> read_all_weighted_keys(const InputFile& file, bool escaped,
                                                           std::vector<std::string>& warnings,
                                                           int salt) {
  std::vector<std::pair<Key, double>> keys;
  const auto doubt = read_weighted_keys(
      file, escaped,
      [&](std::string_view key, double weight) {
        if (keys.size() == limits::kHeldKeys)
          throw InputError(file.at(0),
                           fmt::format("this file may have at most {} keys; take a sample",
                                       print_count(limits::kHeldKeys)));
        keys.emplace_back(key, weight);
      },
      salt);
  if (doubt) warnings.push_back(*doubt);
  return keys;
}

}  // namespace splitsim
