#include "analysis/output/story_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "analysis/events.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

std::string against(std::int64_t bytes, std::int64_t threshold) {
  if (threshold == std::numeric_limits<std::int64_t>::max())
    return print_bytes(bytes) + ", and has no threshold";
  return fmt::format("{}, {} its threshold of {}", print_bytes(bytes),
                     bytes > threshold ? "above" : "not above", print_bytes(threshold));
}

// The longest that anything kept the region or an ancestor from splitting, unless that was brief.
std::string longest_block(const Story& story) {
  const Event* worst = nullptr;
  for (const Chapter& chapter : story.chapters) {
    for (const Event* event : chapter.events) {
      if (event->kind == EventKind::kSplitRefused &&
          (worst == nullptr || event->time - event->began > worst->time - worst->began))
        worst = event;
    }
  }
  if (worst == nullptr || is_routine_wait(worst->time - worst->began, story.run().duration))
    return "";
  return fmt::format(" From {}, a split was blocked for {}: {}.", print_duration(worst->began),
                     print_duration(worst->time - worst->began), blocker_in(*worst));
}

}  // namespace

std::string answer_of(const Story& story) {
  const FollowedRegion& followed = *story.run().followed;
  const FinalRegion& state = followed.state;
  std::string text = "It has not split.";
  if (const Event* origin = story.chapters.back().origin) {
    const auto alike = std::ranges::count_if(story.chapters, [origin](const Chapter& each) {
      return each.origin != nullptr && each.origin->kind == origin->kind;
    });
    text = fmt::format(
        "It came from a {} at {}{}: {}.", name_of(origin->kind), print_duration(origin->time),
        alike > 1 ? fmt::format(", the last of {} for this key", alike) : "", origin->reason);
  }
  text += " It now has " + against(state.judged_bytes, state.threshold);
  if (!state.oversized) return text + "." + longest_block(story);
  if (followed.obstacles.empty())
    return text + "; " + state.next_check + "." + longest_block(story);
  const std::string block = longest_block(story);
  return text + "; but " + followed.obstacles.front().reason + "." +
         block.substr(0, block.find(':')) + (block.empty() ? "" : ".");
}

std::string threshold_of(const FollowedRegion& followed) {
  const std::int64_t threshold = followed.policy_threshold;
  std::string of_policy =
      threshold == std::numeric_limits<std::int64_t>::max()
          ? "None: " + followed.policy_reason + "."
          : fmt::format("{} ({} bytes): {}.", print_bytes(threshold),
                        print_count(static_cast<double>(threshold)), followed.policy_reason);
  if (followed.state.threshold >= threshold) return of_policy;
  return fmt::format("The managed splitter's is {}. The policy's is {}",
                     print_bytes(followed.state.threshold), of_policy);
}

std::string describe(const Event& event) {
  const std::string length = print_duration(event.time - event.began);
  switch (event.kind) {
    case EventKind::kSplitCheck:
      return fmt::format("Checked at a {}: {}.",
                         event.cause == "delayed_flush" ? "delayed flush" : event.cause,
                         against(event.bytes, event.threshold));
    case EventKind::kSplitRefused:
      return fmt::format("Refused at {}{}: {}.", counted(event.count, "check"),
                         event.time > event.began ? ", for " + length : "", blocker_in(event));
    case EventKind::kSplit:
      return fmt::format("Split at '{}', offline for {}: {}.", print_key(key_of_split(event)),
                         length, event.reason);
    case EventKind::kMerge:
      return fmt::format("Merged with {}: {}.",
                         counted(static_cast<double>(event.related.size() - 1), "neighbour"),
                         event.reason);
    case EventKind::kMove:
      return fmt::format("Moved to server {}, {}.", event.server, event.reason);
    case EventKind::kStall:
      return fmt::format("Held up {} over {}: {}.", counted(event.count, "write"), length,
                         event.reason);
    case EventKind::kReferencesCompacted:
      return fmt::format("Rewrote {}, which left {}.", print_bytes(event.bytes),
                         counted(event.count, "reference"));
    default:
      return event.reason + ".";
  }
}

std::string work_of(const Chapter& chapter) {
  std::vector<std::string> flushes;
  for (const auto& [trigger, output] : chapter.flushes)
    flushes.push_back(fmt::format("{}: {} of {} each", trigger,
                                  print_count(static_cast<double>(output.files)),
                                  print_bytes(output.bytes / output.files)));
  return (flushes.empty() ? "No flush."
                          : fmt::format("Flushes by trigger, {}.", fmt::join(flushes, "; "))) +
         fmt::format(" {} wrote {}.",
                     counted(static_cast<double>(chapter.compactions.files), "compaction"),
                     print_bytes(chapter.compactions.bytes));
}

}  // namespace splitsim
