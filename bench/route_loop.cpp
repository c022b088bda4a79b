// The limit for replay on one core: parse a trace and count its bytes into regions, and no more.
// It shares no code with splitsim. Usage: route_loop TRACE SPLITS
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

namespace {

std::uint64_t word_at(std::string_view key, std::size_t offset) {
  std::uint64_t word = 0;
  if (offset + 8 <= key.size()) {
    std::memcpy(&word, key.data() + offset, 8);
  } else if (offset < key.size()) {
    std::memcpy(&word, key.data() + offset, key.size() - offset);
  }
  return __builtin_bswap64(word);
}

// One branchless search for each eight bytes of the key.
class Router {
 public:
  explicit Router(const std::vector<std::string>& splits) : words_(4), run_lengths_(4) {
    for (std::size_t depth = 0; depth < words_.size(); ++depth) {
      for (std::size_t i = 0; i < splits.size(); ++i) {
        words_[depth].push_back(word_at(splits[i], 8 * depth));
        const bool same =
            i > 0 && splits[i].compare(0, 8 * depth + 8, splits[i - 1], 0, 8 * depth + 8) == 0;
        run_lengths_[depth].push_back(same ? run_lengths_[depth].back() + 1 : 1);
      }
    }
  }

  std::size_t region_of(std::string_view key) const {
    std::size_t first = 0;
    std::size_t count = words_[0].size();
    for (std::size_t depth = 0; depth < words_.size(); ++depth) {
      const std::uint64_t word = word_at(key, 8 * depth);
      const std::uint64_t* words = words_[depth].data();
      std::size_t last = first;
      for (std::size_t left = count; left > 1; left -= left / 2)
        last += words[last + left / 2] <= word ? left / 2 : 0;
      if (words[last] != word) return last + (words[last] < word ? 1 : 0);
      count = run_lengths_[depth][last];
      first = last + 1 - count;
    }
    return first + count;
  }

 private:
  std::vector<std::vector<std::uint64_t>> words_;
  std::vector<std::vector<std::uint32_t>> run_lengths_;  // of splits that agree so far, ending here
};

const char* find(const char* from, const char* end, char wanted) {
  return static_cast<const char*>(std::memchr(from, wanted, static_cast<std::size_t>(end - from)));
}

}  // namespace

int main(int count, char** words) {
  if (count != 3) return 1;
  std::vector<std::string> splits;
  std::ifstream splits_file(words[2]);
  for (std::string key; std::getline(splits_file, key);) splits.push_back(key);
  const Router router(splits);
  std::vector<std::uint64_t> bytes(splits.size() + 1);
  double latest = 0;

  std::ifstream trace(words[1], std::ios::binary);
  std::string header;
  std::getline(trace, header);
  std::vector<char> buffer(std::size_t{1} << 18);
  for (std::size_t kept = 0;
       trace.read(&buffer[kept], static_cast<std::streamsize>(buffer.size() - kept)).gcount() >
       0;) {
    const char* line = buffer.data();
    const char* const end = line + kept + trace.gcount();
    for (const char* line_end = nullptr; (line_end = find(line, end, '\n')) != nullptr;
         line = line_end + 1) {
      double time = 0;
      const char* key = std::from_chars(line, line_end, time).ptr + 1;
      const char* key_end = find(key, line_end, ',');
      std::uint32_t size = 0;
      std::from_chars(key_end + 1, line_end, size);
      bytes[router.region_of({key, key_end})] += size;
      latest = std::max(latest, time);
    }
    kept = static_cast<std::size_t>(end - line);
    std::memmove(buffer.data(), line, kept);
  }
  std::puts(std::to_string(latest + static_cast<double>(*std::ranges::max_element(bytes))).c_str());
}
