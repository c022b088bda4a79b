#include <fmt/format.h>

#include <array>
#include <map>
#include <optional>
#include <utility>

#include "analysis/output/findings.h"
#include "analysis/output/formats.h"
#include "analysis/output/plan_files.h"
#include "analysis/output/verdicts.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

std::string misses_of(const JudgedPlan& plan) {
  std::vector<std::string> misses;
  for (const Verdict& verdict : plan.verdicts) {
    if (!verdict.holds) misses.push_back(verdict.text);
  }
  return fmt::format("{}", fmt::join(misses, "; "));
}

std::string in_words(const Plan& plan) {
  if (plan.is_present()) return "Leave it as it is.";
  std::string text =
      plan.is_managed()
          ? fmt::format("Leave all splits to a splitter that takes up to {} above {} every {}.",
                        counted(plan.splitter.budget, "region"), print_bytes(plan.size),
                        print_duration(plan.splitter.every))
          : fmt::format("Use the {} policy with a maximum of {}.", plan.policy,
                        print_bytes(plan.size));
  if (!plan.keys) return text;
  const auto keys = static_cast<double>(plan.keys->size());
  return text + (plan.table_exists
                     ? fmt::format(" Make {}, up to {} every {}.", counted(keys, "cut"),
                                   plan.cutting.budget, print_duration(plan.cutting.every))
                     : fmt::format(" Create the table with {}.", counted(keys + 1, "region")));
}

std::string trade_of(const Tuning& tuning, std::size_t other) {
  const Comparison& comparison = tuning.comparison;
  const Variant& best = comparison.variants[tuning.chosen];
  std::map<Change, std::vector<std::string_view>> figures;
  for (std::size_t cost = 0; cost < costs_from_the_summary(); ++cost)
    figures[change_between(comparison, best, comparison.variants[other], cost)].push_back(
        best.costs[cost].name);
  const JudgedPlan& plan = tuning.finalists[other];
  std::string text = plan.holds() ? "It keeps the limits." : "It misses " + misses_of(plan) + ".";
  for (const auto& [change, words] :
       {std::pair(Change::kBetter, "Lower"), std::pair(Change::kWorse, "Higher")}) {
    if (!figures[change].empty())
      text += fmt::format(" {} in {}.", words, fmt::join(figures[change], ", "));
  }
  return text;
}

// A plan can be cheap for having put its splits off until just after the run.
std::string horizon_of(const Tuning& tuning) {
  constexpr double kNear = 0.8;
  const Study& study = tuning.comparison.variants[tuning.chosen].first_run;
  double regions = 0;
  double near = 0;
  for (const FinalRegion& region : study.runs[0].regions) {
    if (region.info->table != tuning.table_index) continue;
    ++regions;
    near +=
        static_cast<double>(region.judged_bytes) >= kNear * static_cast<double>(region.threshold)
            ? 1
            : 0;
  }
  std::string text =
      fmt::format("This holds for the scenario's {}.", print_duration(study.duration));
  if (2 * near <= regions) return text;
  return text + fmt::format(
                    " By then {} of {} are near or above their threshold, so if writes go on, "
                    "tune a longer duration.",
                    near, counted(regions, "region"));
}

Passage success(const Tuning& tuning) {
  const JudgedPlan& best = tuning.best();
  Passage passage{"The cheapest plan for " + tuning.table.name + " that keeps the limits",
                  {{"Plan", in_words(best.plan)}}};
  if (!best.plan.is_present())
    passage.findings.push_back(
        {"Cost",
         fmt::format("{:.2f} times that of the present plan, which {}.", best.cost,
                     tuning.finalists[0].holds() ? "keeps the limits too" : "misses them")});
  for (const Verdict& verdict : best.verdicts) passage.findings.push_back({"Keeps", verdict.text});
  if (tuning.version < Version{2, 0} && best.plan.needs_hbase_2())
    passage.findings.push_back(
        {"Mind", "The scripts that make these splits need HBase 2, so you must port them."});
  if (best.plan.is_managed() && tuning.splitter_has_more_rules)
    passage.findings.push_back(
        {"Mind", "The plan keeps the other rules of the scenario's splitter, such as its hours."});
  passage.findings.push_back({"Horizon", horizon_of(tuning)});
  return passage;
}

Passage failure(const Tuning& tuning) {
  Passage passage{"No plan for " + tuning.table.name + " keeps the limits"};
  if (const auto& hotspot = tuning.needs_new_row_key) {
    passage.findings.push_back(
        {"Row key",
         fmt::format("No setting is enough, and the row key of {} must change: {}.",
                     tuning.comparison.variants[0].tables[hotspot->table].name, hotspot->advice)});
  }
  passage.findings.push_back(
      {"Limits",
       tuning.limits_that_none_kept.empty()
           ? "Some plan kept each limit, but none kept all of them on every seed."
           : fmt::format("No plan kept {}.", fmt::join(tuning.limits_that_none_kept, "; nor "))});
  passage.findings.push_back(
      {"Nearest", in_words(tuning.best().plan) + " It misses " + misses_of(tuning.best()) + "."});
  for (Finding& finding :
       findings_of(tuning.comparison.variants[tuning.chosen].first_run.runs[0])) {
    if (finding.topic == "Blocked") passage.findings.push_back(std::move(finding));
  }
  if (!tuning.needs_new_row_key)
    passage.findings.push_back(
        {"Next", "Widen the lists of [tune], tune another table, add servers, or loosen a limit."});
  return passage;
}

}  // namespace

Grid grid_of(const Tuning& tuning) {
  constexpr std::array kShown = {"regions", "largest_region_bytes", "splits", "compacted_bytes"};
  Grid grid = {{tuning.table.name, "limits", "cost"}};
  grid[0].insert(grid[0].end(), kShown.begin(), kShown.end());
  for (std::size_t i = 0; i < tuning.finalists.size(); ++i) {
    const JudgedPlan& plan = tuning.finalists[i];
    auto& row = grid.emplace_back(std::vector<std::string>{
        plan.plan.name(), plan.holds() ? "kept" : "MISSED", fmt::format("{:.2f}", plan.cost)});
    for (const char* name : kShown)
      row.push_back(print_figure(
          figure_named(name).unit,
          figure_of(tuning.comparison.variants[i].tables[tuning.table_index].summary, name)));
  }
  return grid;
}

std::vector<Passage> passages_of(const Tuning& tuning) {
  const Comparison& comparison = tuning.comparison;
  Passage outcome = tuning.best().holds() ? success(tuning) : failure(tuning);
  outcome.findings.push_back(
      {"Search",
       fmt::format("{} tried, with the cost {}. All figures are from {} from seed {}, which the "
                   "search did not use.",
                   counted(static_cast<double>(tuning.plans_tried), "plan"), tuning.formula.text(),
                   counted(comparison.seeds, "run"), comparison.first_seed)});
  Passage trades{"The others against it"};
  for (std::size_t other = 0; other < tuning.finalists.size(); ++other) {
    if (other != tuning.chosen)
      trades.findings.push_back({tuning.finalists[other].plan.name(), trade_of(tuning, other)});
  }
  return {outcome, trades};
}

std::string to_terminal_text(const Tuning& tuning, const std::optional<std::string>& folder) {
  const std::vector<Passage> passages = passages_of(tuning);
  std::string text = to_terminal_text(std::vector{passages[0]}) +
                     to_terminal_text(grid_of(tuning)) + to_terminal_text(std::vector{passages[1]});
  const std::string statement = table_statement(tuning.table, tuning.best().plan);
  if (tuning.best().holds() && !tuning.best().plan.is_present() && !statement.empty())
    text += "In HBase's shell:\n  " + statement + "\n\n";
  return for_terminal(
      text + (folder
                  ? fmt::format("apply.rb in {} has the statements, and tuned.toml the scenario.\n",
                                *folder)
                  : "--out DIR writes the split keys, the statements and the tuned scenario.\n"));
}

}  // namespace splitsim
