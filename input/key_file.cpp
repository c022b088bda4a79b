#include "input/key_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "input/limits.h"
#include "input/line_reader.h"
#include "input/quantity.h"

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
    if (const auto doubt = doubted ? std::nullopt : doubt_about_key(line)) {
      warnings.push_back(file.at(number).text() + ": " + *doubt);
      doubted = true;
    }
  });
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

void read_weighted_keys(const InputFile& file, bool escaped,
                        const std::function<void(std::string_view, double)>& visit) {
  std::int64_t lines = 0;
  bool any = false;
  for_each_line(file, [&](std::string_view line, std::int64_t number) {
    if (line.find_first_not_of('\t') == std::string_view::npos) return;
    ++lines;
    const std::size_t tab = line.find('\t');
    const std::string_view key = line.substr(0, tab);
    const std::string_view rest = tab == std::string_view::npos ? "" : trim(line.substr(tab + 1));
    const auto weight =
        rest.empty() ? 1.0 : parse_local_number(rest.substr(0, rest.find('\t')), '.');
    if (!weight && lines == 1) return;  // a header
    if (!weight || *weight < 0)
      throw InputError(file.at(number), "the weight " + in_quotes(rest) +
                                            " after the tab is not a number from 0 up");
    if (key.empty()) throw InputError(file.at(number), "the key is empty, which HBase refuses");
    check_length(key, file, number);
    if (*weight == 0) return;
    any = true;
    escaped ? visit(unescape(key, file.at(number)), *weight) : visit(key, *weight);
  });
  if (!any) throw InputError(file.at(0), "there are no keys in this file");
}

std::vector<std::pair<Key, double>> read_all_weighted_keys(const InputFile& file, bool escaped) {
  std::vector<std::pair<Key, double>> keys;
  read_weighted_keys(file, escaped, [&keys](std::string_view key, double weight) {
    keys.emplace_back(key, weight);
  });
  return keys;
}

}  // namespace splitsim
