// HBase's Exploring and RatioBased policies: which neighbouring files a minor compaction takes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace splitsim {

struct CompactionRules {
  bool exploring;
  int min_files;
  int max_files;
  std::int64_t min_size;
  std::int64_t max_size;
  double ratio;
};

// The files from `begin` up to `end`, oldest first.
struct FileRun {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
};

// `stuck` says that the store is at its blocking count. The caller applies the limits on the
// number of files, which a RatioBased result can be outside.
FileRun apply_compaction_policy(std::span<const std::int64_t> sizes, const CompactionRules& rules,
                                bool stuck);

}  // namespace splitsim
