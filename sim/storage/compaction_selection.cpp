#include "sim/storage/compaction_selection.h"

#include <algorithm>
#include <span>
#include <vector>

namespace splitsim {
namespace {

using Files = std::span<const StoreFile>;

FileRun select_minor(Files candidates, const CompactionRules& rules, bool stuck) {
  const auto least = static_cast<std::size_t>(rules.min_files);
  if (candidates.size() < least) return {};
  thread_local std::vector<std::int64_t> sizes;
  sizes.clear();
  for (const StoreFile& file : candidates) sizes.push_back(file.bytes);
  const FileRun run = apply_compaction_policy(sizes, rules, stuck);
  return run.size() < least ? FileRun{} : run;
}

}  // namespace

bool drop_expired_files(Store& store, Time now) {
  const FamilySettings& family = *store.family;
  if (family.ttl == kNever || !family.drop_expired_files || family.min_versions > 0 ||
      store.files.empty()) {
    return false;
  }
  const int before = store.file_count();
  const StoreFile* newest = &store.files.back();
  store.remove_if([&](const StoreFile& file) {
    return &file != newest && file.compaction == 0 && file.newest_cell < now - family.ttl;
  });
  return store.file_count() < before;
}

Time major_compaction_period(std::uint64_t name_of_oldest, const FamilySettings& family) {
  if (family.major_period == 0) return kNever;
  return static_cast<Time>(static_cast<double>(family.major_period) *
                           (1 + family.major_jitter * (1 - 2 * Random(name_of_oldest).uniform())));
}

Time major_compaction_due(Files files, const FamilySettings& family) {
  if (files.empty() || family.major_period == 0 || (files.size() == 1 && family.ttl == kNever))
    return kNever;
  const Time by_age = std::ranges::min_element(files, {}, &StoreFile::modified)->modified +
                      major_compaction_period(files.front().name, family);
  // A single file is worth it only if some of its cells have expired.
  return std::min(kNever, files.size() > 1
                              ? by_age
                              : std::max(by_age, files.front().content.oldest() + family.ttl));
}

Selection select_compaction(const Store& store, const SelectionContext& context) {
  const FamilySettings& family = *store.family;
  CompactionRules rules = family.compaction;
  if (context.off_peak) {
    rules.ratio = family.off_peak_ratio;
    rules.max_size = family.off_peak_max_size;
  }
  const bool busy = store.files_compacting > 0;
  const bool stuck =
      store.file_count() - store.files_compacting + (busy ? 1 : 0) >= family.blocking_files;
  const bool forced = store.major_wanted && !busy;

  const Files files = store.files;
  std::size_t begin = busy ? files.size() : 0;
  while (begin > 0 && files[begin - 1].compaction == 0) --begin;
  while (!forced && begin < files.size() && !files[begin].is_reference &&
         files[begin].bytes > rules.max_size) {
    ++begin;
  }
  const Files candidates = files.subspan(begin);
  const auto most = static_cast<std::size_t>(rules.max_files);
  const bool try_major = (forced && context.by_user) ||
                         (candidates.size() < most &&
                          (forced || major_compaction_due(candidates, family) < context.now));

  Selection selection;
  selection.has_references =
      store.references > 0 && std::ranges::any_of(candidates, &StoreFile::is_reference);
  FileRun run = try_major || selection.has_references ? FileRun{0, candidates.size()}
                                                      : select_minor(candidates, rules, stuck);
  if (!(try_major && context.by_user)) run.end = std::min(run.end, run.begin + most);
  selection.files = {begin + run.begin, begin + run.end};
  for (const StoreFile& file : candidates.subspan(run.begin, run.size()))
    selection.bytes += file.bytes;
  selection.all_files = run.size() == files.size();
  selection.major = try_major && selection.all_files;
  selection.off_peak = context.off_peak && run.size() > 0 && !selection.all_files;
  return selection;
}

StoreFile merge_files(const Store& store, std::uint32_t compaction, const Selection& selection,
                      Time now) {
  constexpr Time kKeepSequenceIds = 5 * kDay;
  StoreFile merged;
  double cells = 0;
  double id_bytes = 0;
  for (const StoreFile& file : store.files) {
    if (file.compaction != compaction) continue;
    merged.content.add(file.content);
    merged.sequence_id = std::max(merged.sequence_id, file.sequence_id);
    merged.name = scramble(merged.name + file.name + 1);
    const bool ids_zeroed = selection.all_files && file.modified < now - kKeepSequenceIds;
    const double count = file.content.cells().count;
    cells += count;
    id_bytes += count * (ids_zeroed ? 1 : file.sequence_id_bytes);
  }
  Retention retention = store.retention(now);
  retention.meets_oldest_file = store.files.front().compaction == compaction;
  retention.meets_all_files = selection.all_files;
  merged.content.retain(retention);
  if (cells > 0) merged.sequence_id_bytes = static_cast<float>(id_bytes / cells);
  seal(merged, store.family->format, now);
  return merged;
}

}  // namespace splitsim
