// Files with one key a line.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/text/byte_source.h"
#include "sim/base/key.h"

namespace splitsim {

struct SplitKey {
  Key key;
  Origin origin;
};

// The shell's SPLITS_FILE, in HBase's \xHH spelling.
std::vector<SplitKey> read_splits_file(const InputFile& file, std::vector<std::string>& warnings);

// In ascending order. An empty or doubled key is an InputError, as HBase refuses the table.
std::vector<Key> sort_split_keys(std::vector<SplitKey> keys);

// Calls `visit` with each key and its weight, which is 1 unless a tab and a number follow the key.
// Keys are raw bytes unless `escaped`, and come with their salt if that has buckets. A file without
// keys is an InputError. Gives a warning if the file may not mean what its author thought.
std::optional<std::string> read_weighted_keys(
    const InputFile& file, bool escaped, const std::function<void(std::string_view, double)>& visit,
    int salt = 0);

std::vector<std::pair<Key, double>> read_all_weighted_keys(const InputFile& file, bool escaped,
                                                           std::vector<std::string>& warnings,
                                                           int salt = 0);

}  // namespace splitsim
