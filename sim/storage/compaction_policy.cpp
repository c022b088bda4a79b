#include "sim/storage/compaction_policy.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace splitsim {
namespace {

struct Candidate {
  FileRun run;
  std::int64_t bytes = 0;

  double files_per_byte() const {
    return static_cast<double>(run.size()) / static_cast<double>(bytes);
  }

  bool beats(const Candidate& leader, bool stuck) const {
    if (stuck && leader.bytes > 0 && bytes > 0)
      return files_per_byte() > 1.05 * leader.files_per_byte();
    return run.size() > leader.run.size() ||
           (run.size() == leader.run.size() && bytes < leader.bytes);
  }
};

FileRun explore(std::span<const std::int64_t> sizes, const CompactionRules& rules, bool stuck) {
  Candidate best;
  Candidate smallest{.bytes = std::numeric_limits<std::int64_t>::max()};
  std::int64_t newer = std::reduce(sizes.begin(), sizes.end());
  for (std::size_t begin = 0; begin + static_cast<std::size_t>(rules.min_files) <= sizes.size();
       ++begin) {
    newer -= sizes[begin];
    // Most stores begin with files that outweigh all newer ones, so no run that has them is
    // eligible.
    if (!stuck && sizes[begin] >= rules.min_size &&
        static_cast<double>(sizes[begin]) > static_cast<double>(newer) * rules.ratio)
      continue;
    Candidate candidate{.run = {begin, begin}};
    std::int64_t largest = 0;
    const std::size_t last =
        std::min(sizes.size(), begin + static_cast<std::size_t>(rules.max_files));
    while (candidate.run.end < last) {
      const std::int64_t size = sizes[candidate.run.end++];
      candidate.bytes += size;
      largest = std::max(largest, size);
      if (candidate.run.size() < static_cast<std::size_t>(rules.min_files)) continue;
      if (candidate.bytes < smallest.bytes) smallest = candidate;
      const bool in_ratio = static_cast<double>(largest) <=
                            static_cast<double>(candidate.bytes - largest) * rules.ratio;
      const bool eligible =
          candidate.bytes <= rules.max_size && (candidate.bytes < rules.min_size || in_ratio);
      if (eligible && candidate.beats(best, stuck)) best = candidate;
    }
  }
  return best.run.size() == 0 && stuck ? smallest.run : best.run;
}

FileRun skip_large_old_files(std::span<const std::int64_t> sizes, const CompactionRules& rules) {
  std::size_t begin = 0;
  for (; sizes.size() - begin >= static_cast<std::size_t>(rules.min_files); ++begin) {
    const auto newer = sizes.subspan(
        begin + 1, std::min(sizes.size() - begin, static_cast<std::size_t>(rules.max_files)) - 1);
    const auto sum = static_cast<double>(std::reduce(newer.begin(), newer.end()));
    if (sizes[begin] <= rules.min_size || static_cast<double>(sizes[begin]) <= sum * rules.ratio)
      break;
  }
  return begin == sizes.size() ? FileRun{} : FileRun{begin, sizes.size()};
}

}  // namespace

FileRun apply_compaction_policy(std::span<const std::int64_t> sizes, const CompactionRules& rules,
                                bool stuck) {
  return rules.exploring ? explore(sizes, rules, stuck) : skip_large_old_files(sizes, rules);
}

}  // namespace splitsim
