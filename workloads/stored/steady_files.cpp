#include "workloads/stored/steady_files.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/storage/compaction_selection.h"

namespace splitsim {
namespace {

using Files = std::vector<SteadyFile>;

void join(Files& files, FileRun run) {
  for (std::size_t i = run.begin + 1; i < run.end; ++i) files[run.begin].bytes += files[i].bytes;
  files[run.begin].age = files[run.end - 1].age;
  files.erase(files.begin() + static_cast<std::ptrdiff_t>(run.begin + 1),
              files.begin() + static_cast<std::ptrdiff_t>(run.end));
}

Files replay_flushes(double bytes, Time since_major, const StoreHistory& store) {
  constexpr double kMostReplayed = 100;
  const double flushes =
      store.flush_bytes > 0
          ? std::floor(std::min(to_seconds(since_major) / to_seconds(store.flush_period),
                                bytes / store.flush_bytes - 1))
          : 0;
  if (flushes < 1) return {{bytes, since_major}};
  Files files = {
      {bytes - flushes * store.flush_bytes,
       std::min(since_major, from_seconds((flushes + 1) * to_seconds(store.flush_period)))}};
  std::vector<std::int64_t> sizes;
  // Earlier flushes of a long history come in ever smaller lumps.
  for (double left = flushes; left > 0;) {
    const double lump = left > kMostReplayed ? std::ceil((left - kMostReplayed) / 4) : 1;
    left -= lump;
    files.push_back(
        {lump * store.flush_bytes, from_seconds((left + 0.5) * to_seconds(store.flush_period))});
    sizes.clear();
    for (const SteadyFile& file : files) sizes.push_back(static_cast<std::int64_t>(file.bytes));
    const FileRun run = apply_compaction_policy(sizes, store.family.compaction, false);
    if (std::cmp_greater_equal(run.size(), store.family.compaction.min_files)) join(files, run);
  }
  return files;
}

Files spread_group(const FileGroup& group, const StoreHistory& store, Random& random) {
  constexpr int kTries = 6;
  const Time period =
      std::min(30 * kDay, major_compaction_period(store.name_of_oldest, store.family));
  const auto count = static_cast<std::size_t>(std::max(group.count, group.references));
  Files files;
  for (int attempt = 0;
       attempt == 0 || (attempt < kTries && count > 1 && files.size() != count && !group.age);
       ++attempt) {
    files = replay_flushes(group.bytes,
                           group.age.value_or(from_seconds(random.uniform() * to_seconds(period))),
                           store);
  }
  if (count == 0) return files;
  if (files.size() > count) {
    const Time age = files[count - 1].age;
    join(files, {count - 1, files.size()});
    if (count == 1) files[0].age = age;
  }
  while (files.size() < count) {
    const double share = files[0].bytes / static_cast<double>(4 * count);
    const double bytes =
        std::floor(store.flush_bytes > 0 ? std::min(store.flush_bytes, share) : share);
    files[0].bytes -= bytes;
    files.push_back({bytes, files.back().age / 2});
  }
  for (int i = 0; i < group.references; ++i) files[i].is_reference = true;
  return files;
}

}  // namespace

std::vector<SteadyFile> steady_files(const std::vector<FileGroup>& groups, StoreHistory& store,
                                     Random& random) {
  // A random moment is more likely to fall in a long period than in a short one.
  const bool ages_known = !groups.empty() && groups[0].age;
  const double longest =
      static_cast<double>(store.family.major_period) * (1 + store.family.major_jitter);
  do {
    store.name_of_oldest = random();
  } while (!ages_known && random.uniform() * longest > static_cast<double>(major_compaction_period(
                                                           store.name_of_oldest, store.family)));

  Files files;
  for (const FileGroup& group : groups) {
    bool first = true;
    const Time oldest = files.empty() ? kNever : files.back().age;
    for (SteadyFile file : spread_group(group, store, random)) {
      if (group.age && std::exchange(first, false)) file.age = *group.age;
      if (!group.age && !files.empty()) file.age = std::min(file.age, oldest / 2);
      files.push_back(file);
    }
  }
  std::ranges::stable_sort(files, std::greater(), &SteadyFile::age);
  for (int draw = 0; draw < 32 && !files.empty() &&
                     major_compaction_period(store.name_of_oldest, store.family) < files[0].age;
       ++draw)
    store.name_of_oldest = random();
  return files;
}

}  // namespace splitsim
