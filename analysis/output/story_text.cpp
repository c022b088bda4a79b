#include <fmt/format.h>

#include <map>
#include <utility>

#include "analysis/figures.h"
#include "analysis/output/findings.h"
#include "analysis/output/formats.h"
#include "analysis/output/story_words.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// Of a long list, the first and last few are shown.
struct Excerpt {
  std::size_t first;
  std::size_t last;

  bool shows(std::size_t index, std::size_t count) const {
    return count <= first + last + 1 || index < first || index + last >= count;
  }
};

Passage present(const Story& story) {
  const RunResult& run = story.run();
  const FollowedRegion& followed = *run.followed;
  const FinalRegion& state = followed.state;
  Passage passage{fmt::format("{}: the region of {} that holds '{}', at {} with seed {}",
                              story.study.scenario_name, run.tables[story.table].name,
                              print_key(story.key), print_duration(run.duration), run.seed)};
  passage.findings.push_back({"Answer", answer_of(story)});
  passage.findings.push_back(
      {"Region",
       fmt::format(
           "{} on server {}, with {} in {}{}.", print_range(state.info->range), state.server,
           print_bytes(state.bytes), counted(state.files, "file"),
           state.references > 0 ? fmt::format(", {} of them references", state.references) : "")});
  passage.findings.push_back({"Threshold", threshold_of(followed)});
  for (std::size_t i = 0; i < story.needs.size(); ++i)
    passage.findings.push_back(
        {i == 0 ? "To split" : "", fmt::format("{}. {}.", i + 1, story.needs[i])});
  for (std::size_t i = 0; i < story.remedies.size(); ++i)
    passage.findings.push_back({i == 0 ? "Remedy" : "", story.remedies[i] + "."});
  if (story.remedies.empty()) passage.findings.push_back({"Remedy", "None is needed."});
  return passage;
}

Passage life_of(const Chapter& chapter, bool in_full) {
  constexpr Excerpt kOfEachKind = {2, 3};
  const Event* origin = chapter.origin;
  Passage passage{print_range(chapter.region->range) +
                  (origin == nullptr ? ", there from the start"
                                     : fmt::format(", from the {} at {}", name_of(origin->kind),
                                                   print_duration(origin->time)))};
  std::map<EventKind, std::size_t> seen;
  std::map<EventKind, std::size_t> counts;
  for (const Event* event : chapter.events) ++counts[event->kind];
  for (const Event* event : chapter.events) {
    const std::size_t index = seen[event->kind]++;
    const std::size_t count = counts[event->kind];
    if (in_full || kOfEachKind.shows(index, count)) {
      passage.findings.push_back({print_duration(event->began), describe(*event)});
    } else if (index == kOfEachKind.first) {
      passage.findings.push_back(
          {"...", fmt::format("{} more like this, which --all lists.",
                              count - kOfEachKind.first - kOfEachKind.last)});
    }
  }
  passage.findings.push_back({"Work", work_of(chapter)});
  return passage;
}

Passage settings(const Story& story) {
  Passage passage{"Settings at time 0, and where they came from"};
  for (const EffectiveSetting* setting : story.settings) {
    const bool by_attribute = !setting->masked_name.empty();
    passage.findings.push_back(
        {setting->source == "default" ? "Default" : "Set",
         fmt::format("{} = {}{}{}{}", by_attribute ? setting->masked_name : setting->declared.name,
                     setting->value.starts_with("org.") ? simple_class_name(setting->value)
                                                        : setting->value,
                     setting->source == "default" ? "" : " (" + setting->source + ")",
                     by_attribute ? ", an attribute of " + setting->scope : "",
                     setting->masked ? fmt::format(", which beats {} ({})", setting->declared.name,
                                                   setting->masked->short_text())
                                     : "")});
  }
  return passage;
}

Passage over_seeds(const Story& story) {
  const std::vector<RunResult>& runs = story.study.runs;
  Passage passage{
      fmt::format("The table over {}", counted(static_cast<double>(runs.size()), "seed"))};
  if (runs.size() == 1) return passage;
  for (const auto& [topic, name] :
       {std::pair("Splits", "splits"), std::pair("First", "first_split_time"),
        std::pair("At once", "peak_splits_in_window"),
        std::pair("A server", "peak_splits_per_server"),
        std::pair("Unfinished", "peak_unfinished_splits_per_server")}) {
    const auto of_run = [&, figure = name](const RunResult& run) {
      return figure_of(run.summary_of(story.table), figure);
    };
    const auto [lowest, highest] = std::ranges::minmax_element(
        runs, {}, [&](const RunResult& run) { return of_run(run).value_or(HUGE_VAL); });
    const Unit unit = figure_named(name).unit;
    passage.findings.push_back(
        {topic, fmt::format("{}: median {}, lowest {}, highest {} with seed {}.", name,
                            print_figure(unit, median_of(figure_by_run(runs, name, story.table))),
                            print_figure(unit, of_run(*lowest)),
                            print_figure(unit, of_run(*highest)), highest->seed)});
  }
  return passage;
}

}  // namespace

std::string to_terminal_text(const Story& story, bool in_full) {
  constexpr Excerpt kOfAncestors = {2, 3};
  std::vector<Passage> passages = {present(story)};
  const std::size_t count = story.chapters.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (in_full || kOfAncestors.shows(i, count)) {
      passages.push_back(life_of(story.chapters[i], in_full));
    } else if (i == kOfAncestors.first) {
      passages.push_back({"In between",
                          {{"...", fmt::format("{} more ancestors, which --all lists.",
                                               count - kOfAncestors.first - kOfAncestors.last)}}});
    }
  }
  passages.push_back(settings(story));
  if (story.run().duration > 0)
    passages.push_back({"Meanwhile, in the whole cluster", findings_of(story.run())});
  passages.push_back(over_seeds(story));
  std::string text = to_terminal_text(passages);
  text.pop_back();
  return for_terminal(text);
}

}  // namespace splitsim
