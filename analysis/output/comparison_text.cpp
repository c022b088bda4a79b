#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "analysis/comparison.h"
#include "analysis/output/paragraph.h"
#include "analysis/output/study.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

constexpr std::size_t kColumnsAtOnce = 4;
constexpr int kLabelWidth = 34;

std::string median_text(const Cost& cost) { return print_figure(cost.unit, cost.quantile(0.5)); }

std::string range_text(const Cost& cost) {
  const std::string lowest = print_figure(cost.unit, cost.quantile(0));
  const std::string highest = print_figure(cost.unit, cost.quantile(1));
  return lowest == highest ? "" : lowest + "-" + highest;
}

bool is_always_zero(const Comparison& comparison, std::size_t cost) {
  return std::ranges::all_of(comparison.variants, [cost](const Variant& variant) {
    return variant.costs[cost].quantile(1) == 0.0;
  });
}

std::string columns(const Comparison& comparison, std::span<const Variant> variants) {
  std::vector<std::pair<std::string_view, std::vector<std::string>>> rows(1);
  for (const Variant& variant : variants) rows[0].second.push_back(variant.name);
  for (std::size_t cost = 0; cost < variants[0].costs.size(); ++cost) {
    if (is_always_zero(comparison, cost)) continue;
    std::vector<std::string> medians;
    std::vector<std::string> ranges;
    for (const Variant& variant : variants) {
      medians.push_back(median_text(variant.costs[cost]));
      ranges.push_back(range_text(variant.costs[cost]));
    }
    rows.emplace_back(variants[0].costs[cost].name, medians);
    if (!std::ranges::all_of(ranges, &std::string::empty)) rows.emplace_back("  range", ranges);
  }
  std::vector<std::size_t> widths(variants.size());
  for (const auto& [label, cells] : rows) {
    for (std::size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  }
  std::string text;
  for (const auto& [label, cells] : rows) {
    text += fmt::format("{:{}}", label, kLabelWidth);
    for (std::size_t i = 0; i < cells.size(); ++i)
      text += fmt::format("{:>{}}", cells[i], widths[i] + 2);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text + "\n";
}

std::string other_thresholds(const Variant& baseline, const Variant& variant) {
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
  return pieces.empty() ? ""
                        : paragraph("  Mind", fmt::format("the thresholds differ: {}.",
                                                          fmt::join(pieces, "; ")));
}

std::string verdict(const Comparison& comparison, const Variant& variant) {
  constexpr std::array kTopics = {
      std::pair(Change::kBetter, "  Wins"), std::pair(Change::kWorse, "  Costs"),
      std::pair(Change::kNoise, "  Noise"), std::pair(Change::kUnknown, "  Unknown")};
  const Variant& baseline = comparison.variants.front();
  std::string text;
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
    if (!pieces.empty()) text += paragraph(topic, fmt::format("{}.", fmt::join(pieces, ", ")));
  }
  return fmt::format("{} against {}\n{}{}\n", variant.name, baseline.name,
                     text.empty() ? "  No difference on any seed.\n" : text,
                     other_thresholds(baseline, variant));
}

}  // namespace

std::string to_terminal_text(const Comparison& comparison) {
  const std::span variants(comparison.variants);
  std::string text = fmt::format(
      "Medians of {} from seed {}. Peak hours are {}:00 to {}:00. Rows of zeros are left out.\n\n",
      counted(comparison.seeds, "run"), comparison.first_seed, comparison.peak_hours.start,
      comparison.peak_hours.end);
  for (std::size_t first = 0; first < variants.size(); first += kColumnsAtOnce)
    text += columns(comparison,
                    variants.subspan(first, std::min(kColumnsAtOnce, variants.size() - first)));
  if (comparison.seeds < kLeastSeedsForVerdict) {
    return for_terminal(text) +
           fmt::format("No verdict: it takes at least {} runs to tell a difference from noise.\n",
                       kLeastSeedsForVerdict);
  }
  for (const Variant& variant : variants.subspan(1)) text += verdict(comparison, variant);
  return for_terminal(text) +
         "Less counts as better. Noise is a difference under 1%, or one that these seeds cannot "
         "tell from\nchance. The hardware rates were not varied; try --vary on those that you "
         "guessed.\n";
}

}  // namespace splitsim
