#include "analysis/decisions/story.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "analysis/decisions/remedies.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

std::vector<Chapter> chapters_of(const RunResult& run, int table, const Key& key) {
  const auto holds_key = [&](const RegionRef& region) {
    return region && region->table == table && region->range.contains(key);
  };
  std::vector<Chapter> chapters(1);
  for (const Event& event : run.events) {
    if (!reopens_region(event.kind) || event.kind == EventKind::kMove || !holds_key(event.region))
      continue;
    const RegionRef& piece = *std::ranges::find_if(event.related, holds_key);
    const bool split = event.kind == EventKind::kSplit;
    chapters.back().region = split ? event.region : piece;
    chapters.push_back({.origin = &event});
  }
  chapters.back().region = run.followed->state.info;

  std::map<const RegionInfo*, Chapter*> by_region;
  for (Chapter& chapter : chapters) by_region[chapter.region.get()] = &chapter;
  for (const Event& event : run.events) {
    const bool merge = event.kind == EventKind::kMerge && holds_key(event.region);
    const auto found = by_region.find(
        (merge ? *std::ranges::find_if(event.related, holds_key) : event.region).get());
    if (found == by_region.end()) continue;
    Chapter& chapter = *found->second;
    if (event.kind == EventKind::kFlush) {
      chapter.flushes[event.cause] += {1, event.bytes};
    } else if (event.kind == EventKind::kCompaction) {
      chapter.compactions += {1, event.bytes};
    } else {
      chapter.events.push_back(&event);
    }
  }
  for (Chapter& chapter : chapters) {
    std::ranges::stable_sort(chapter.events, {}, [](const Event* event) {
      return std::pair(event->began, event->kind != EventKind::kSplitCheck);
    });
  }
  return chapters;
}

// By the growth between its checks since it last held references, which count in full.
std::string time_to_grow(const Chapter& chapter, std::int64_t bytes) {
  const Event* first = nullptr;
  const Event* last = nullptr;
  for (const Event* event : chapter.events) {
    if (event->kind == EventKind::kReferencesCompacted) first = nullptr;
    if (event->kind != EventKind::kSplitCheck) continue;
    last = event;
    if (first == nullptr) first = event;
  }
  if (first == nullptr || last->bytes <= first->bytes || last->time == first->time) return "";
  const double growth =
      static_cast<double>(last->bytes - first->bytes) / to_seconds(last->time - first->time);
  return ", which takes about " +
         print_duration(from_seconds(static_cast<double>(bytes) / growth)) + " at its pace so far";
}

std::vector<std::string> needs_of(const FollowedRegion& followed, const Chapter& chapter) {
  const FinalRegion& state = followed.state;
  std::vector<std::string> needs;
  if (state.in_transition_since != kNever)
    needs.push_back(fmt::format("It must be open again. Since {} it {}",
                                print_duration(state.in_transition_since), state.transition));
  const std::int64_t missing = state.threshold - state.judged_bytes;
  if (state.threshold == std::numeric_limits<std::int64_t>::max()) {
    needs.emplace_back("Its policy must change, as it never splits");
  } else if (!state.oversized && missing >= 0) {
    needs.push_back(fmt::format("It must grow by {}{}", print_bytes(missing + 1),
                                state.references > 0 ? "" : time_to_grow(chapter, missing)));
  }
  for (const FollowedRegion::Obstacle& obstacle : followed.obstacles)
    needs.push_back("This must end: " + obstacle.reason);
  const bool by_splitter = state.threshold < followed.policy_threshold;
  needs.push_back("It must be checked: " + (state.oversized ? state.next_check
                                            : by_splitter
                                                ? "the managed splitter looks at each of its runs"
                                                : "HBase looks only after a flush of its own or a "
                                                  "compaction, and has no timer for splits"));
  return needs;
}

// Those that decide every split, and any other of the table or the cluster that someone has set.
std::vector<const EffectiveSetting*> settings_of(const Study& study, const std::string& table) {
  constexpr std::array kDeciding = {
      "hbase.regionserver.region.split.policy", "hbase.hregion.max.filesize",
      "hbase.hregion.max.filesize.jitter",      "hbase.hregion.memstore.flush.size",
      "hbase.hstore.blockingStoreFiles",        "hbase.regionserver.regionSplitLimit"};
  std::vector<const EffectiveSetting*> settings;
  std::set<std::tuple<std::string_view, std::string_view, std::string_view>> shown;
  for (const EffectiveSetting& setting : study.settings) {
    const bool applies =
        setting.scope.empty() || setting.scope == table || setting.scope.starts_with(table + "/");
    const auto is_masked_by_it = [&](const EffectiveSetting& other) {
      return other.scope == setting.scope && other.masked_name == setting.declared.name &&
             other.declared.name != setting.declared.name;
    };
    const bool wanted =
        setting.source != "default" || std::ranges::count(kDeciding, setting.declared.name) > 0;
    if (applies && wanted && std::ranges::none_of(study.settings, is_masked_by_it) &&
        shown.emplace(setting.declared.name, setting.value, setting.source).second)
      settings.push_back(&setting);
  }
  return settings;
}

}  // namespace

Story tell_story(const Study& study, int table, Key key) {
  const RunResult& run = study.runs.front();
  Story story{study, table, std::move(key)};
  story.chapters = chapters_of(run, table, story.key);
  story.needs = needs_of(*run.followed, story.chapters.back());
  story.settings = settings_of(study, run.tables[table].name);
  story.remedies = remedies_for(story);
  return story;
}

}  // namespace splitsim
