#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <utility>

#include "analysis/output/formats.h"
#include "analysis/output/verdicts.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

std::string median_text(const Cost& cost) {
  return print_figure(cost.unit, median_of(cost.by_seed));
}

std::string range_text(const Cost& cost) {
  const auto [least, most] = std::ranges::minmax(
      cost.by_seed, {}, [](const auto& value) { return value.value_or(HUGE_VAL); });
  const std::string lowest = print_figure(cost.unit, least);
  const std::string highest = print_figure(cost.unit, most);
  return lowest == highest ? "" : lowest + "-" + highest;
}

bool is_always_zero(const Comparison& comparison, std::size_t cost) {
  return std::ranges::all_of(comparison.variants, [cost](const Variant& variant) {
    return std::ranges::count(variant.costs[cost].by_seed, 0.0) ==
           std::ssize(variant.costs[cost].by_seed);
  });
}

std::vector<std::string> other_thresholds(const Variant& baseline, const Variant& variant) {
  std::vector<std::string> pieces;
  for (std::size_t i = 0; i < variant.tables.size(); ++i) {
    const auto same =
        std::ranges::find(baseline.tables, variant.tables[i].name, &TableResult::name);
    if (same == baseline.tables.end()) continue;
    const double before = baseline.thresholds[same - baseline.tables.begin()];
    if (print_bytes(before) == print_bytes(variant.thresholds[i])) continue;
    pieces.push_back(fmt::format("{} splits at {}, not {}", same->name,
                                 print_bytes(variant.thresholds[i]), print_bytes(before)));
  }
  return pieces;
}

Passage against_the_first(const Comparison& comparison, const Variant& variant) {
  constexpr std::array kTopics = {
      std::pair(Change::kBetter, "Wins"), std::pair(Change::kWorse, "Costs"),
      std::pair(Change::kNoise, "Noise"), std::pair(Change::kUnknown, "Unknown")};
  const Variant& baseline = comparison.variants.front();
  Passage passage{fmt::format("{} against {}", variant.name, baseline.name)};
  for (const auto& [change, topic] : kTopics) {
    std::vector<std::string> pieces;
    for (std::size_t i = 0; i < variant.costs.size(); ++i) {
      if (change_in(comparison, variant, i) != change) continue;
      const Cost& cost = variant.costs[i];
      pieces.push_back(change == Change::kNoise
                           ? std::string(cost.name)
                           : fmt::format("{} ({} -> {})", cost.name, median_text(baseline.costs[i]),
                                         median_text(cost)));
    }
    if (!pieces.empty())
      passage.findings.push_back({topic, fmt::format("{}.", fmt::join(pieces, ", "))});
  }
  if (passage.findings.empty()) passage.findings.push_back({"Same", "No difference on any seed."});
  if (const auto pieces = other_thresholds(baseline, variant); !pieces.empty())
    passage.findings.push_back(
        {"Mind", fmt::format("the thresholds differ: {}.", fmt::join(pieces, "; "))});
  return passage;
}

std::string names_of(const std::vector<const Variant*>& variants, std::string_view between) {
  std::vector<std::string_view> names;
  for (const Variant* variant : variants) names.emplace_back(variant->name);
  return fmt::format("{}", fmt::join(names, between));
}

Passage ranking(const Comparison& comparison) {
  std::map<std::vector<const Variant*>, std::vector<std::string_view>> figures_by_leaders;
  std::vector<const Variant*> unbeaten;
  for (const Variant& variant : comparison.variants) unbeaten.push_back(&variant);
  for (std::size_t cost = 0; cost < comparison.variants[0].costs.size(); ++cost) {
    const std::vector<const Variant*> leaders = leaders_in(comparison, cost);
    if (leaders.empty() || leaders.size() == comparison.variants.size()) continue;
    figures_by_leaders[leaders].push_back(leaders[0]->costs[cost].name);
    std::erase_if(unbeaten, [&leaders](const Variant* variant) {
      return std::ranges::count(leaders, variant) == 0;
    });
  }
  Passage passage{
      "The verdict",
      {{"Overall",
        figures_by_leaders.empty() ? "These seeds show no difference beyond noise."
        : unbeaten.empty()
            ? "None is lowest in everything, so choose by the figures that matter to you."
            : fmt::format("Nothing beats {} in any figure.", names_of(unbeaten, " or "))}}};
  for (const auto& [leaders, figures] : figures_by_leaders) {
    passage.findings.push_back(
        {"Lowest", fmt::format("{} {} in {}.", names_of(leaders, " and "),
                               leaders.size() > 1 ? "are level, and lowest" : "is lowest",
                               fmt::join(figures, ", "))});
  }
  return passage;
}

}  // namespace

Grid grid_of(const Comparison& comparison) {
  Grid grid = {{""}};
  for (const Variant& variant : comparison.variants) grid[0].push_back(variant.name);
  for (std::size_t cost = 0; cost < comparison.variants[0].costs.size(); ++cost) {
    if (is_always_zero(comparison, cost)) continue;
    std::vector<std::string> medians = {std::string(comparison.variants[0].costs[cost].name)};
    std::vector<std::string> ranges = {"  range"};
    for (const Variant& variant : comparison.variants) {
      medians.push_back(median_text(variant.costs[cost]));
      ranges.push_back(range_text(variant.costs[cost]));
    }
    grid.push_back(medians);
    if (!std::all_of(ranges.begin() + 1, ranges.end(), std::mem_fn(&std::string::empty)))
      grid.push_back(ranges);
  }
  return grid;
}

std::string caption_of(const Comparison& comparison) {
  return fmt::format(
      "Medians of {} from seed {}. Peak hours are {}:00 to {}:00. Rows of zeros are left out.",
      counted(comparison.seeds, "run"), comparison.first_seed, comparison.peak_hours.start,
      comparison.peak_hours.end);
}

std::vector<Passage> passages_of(const Comparison& comparison) {
  std::vector<Passage> passages;
  Passage notes{"How to read this"};
  if (comparison.variants.size() > 1 && comparison.seeds < kLeastSeedsForVerdict) {
    notes.findings.push_back(
        {"Seeds",
         fmt::format("No verdict: it takes at least {} runs to tell a difference from noise.",
                     kLeastSeedsForVerdict)});
  } else if (comparison.variants.size() > 1) {
    passages.push_back(ranking(comparison));
    for (const Variant& variant : std::span(comparison.variants).subspan(1))
      passages.push_back(against_the_first(comparison, variant));
    notes.findings.push_back({"Noise",
                              "Less counts as better. Noise is a difference under 1%, or one that "
                              "these seeds cannot tell from chance."});
  }
  if (comparison.sweep)
    std::ranges::move(sensitivity_passages(comparison), std::back_inserter(passages));
  notes.findings.push_back(
      {"Guesses", comparison.sweep ? "A fit is the share of a figure's variance that a power law "
                                     "in the guesses predicts, at points that it was not fitted to."
                                   : "The hardware rates and the write volume were not varied; "
                                     "--sensitivity tests whether the verdict survives them."});
  passages.push_back(notes);
  return passages;
}

std::string to_terminal_text(const Comparison& comparison) {
  std::string text = caption_of(comparison) + "\n\n" + to_terminal_text(grid_of(comparison)) +
                     to_terminal_text(passages_of(comparison));
  text.pop_back();
  return for_terminal(text);
}

}  // namespace splitsim
