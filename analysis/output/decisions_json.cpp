// The JSON of `compare`, `tune` and `explain`.
#include <array>
#include <cmath>
#include <optional>

#include "analysis/decisions/sensitivity.h"
#include "analysis/output/formats.h"
#include "analysis/output/json_parts.h"
#include "analysis/output/plan_files.h"
#include "analysis/output/story_words.h"

namespace splitsim {
namespace {

Json list_json(const std::vector<std::optional<double>>& values) {
  Json list = Json::array();
  for (const auto& value : values) list.push_back(number(value));
  return list;
}

Json sensitivity_json(const Comparison& comparison, std::size_t variant, std::size_t cost) {
  const Sweep& sweep = *comparison.sweep;
  const Response response = response_of(sweep, variant, cost);
  Json factors = Json::object();
  for (std::size_t guess = 0; guess < sweep.guesses.size(); ++guess) {
    if (response.factors[guess])
      put(factors, sweep.guesses[guess].name.c_str(), *response.factors[guess]);
  }
  Json json = object("fit", response.varies ? Json(response.fit) : Json(), "factors",
                     std::move(factors), "by_point", list_json(sweep.costs[variant][cost].by_seed));
  if (const auto survival = survival_of(comparison, variant, cost)) {
    put(json, "holds_at", survival->holds, "reverses_at", survival->reverses, "turns_on",
        survival->turns_on ? Json(sweep.guesses[*survival->turns_on].name) : Json());
  }
  return json;
}

Json variant_json(const Comparison& comparison, std::size_t index) {
  constexpr std::array kChanges = {"same", "noise", "better", "worse", "unknown"};
  const Variant& variant = comparison.variants[index];
  Json tables = Json::object();
  Json thresholds = Json::object();
  for (std::size_t i = 0; i < variant.tables.size(); ++i) {
    put(tables, variant.tables[i].name.c_str(), summary_json(variant.tables[i].summary));
    put(thresholds, variant.tables[i].name.c_str(), number(variant.thresholds[i]));
  }
  Json costs = Json::object();
  for (std::size_t i = 0; i < variant.costs.size(); ++i) {
    const Cost& cost = variant.costs[i];
    Json& json = costs[std::string(cost.name)] =
        object("median", number(median_of(cost.by_seed)), "change",
               kChanges.at(static_cast<std::size_t>(change_in(comparison, variant, i))), "by_seed",
               list_json(cost.by_seed));
    if (comparison.sweep) put(json, "sensitivity", sensitivity_json(comparison, index, i));
  }
  return object("name", variant.name, "summary", summary_json(variant.summary), "tables",
                std::move(tables), "thresholds", std::move(thresholds), "costs", std::move(costs));
}

Json comparison_json(const Comparison& comparison) {
  Json variants = Json::array();
  for (std::size_t i = 0; i < comparison.variants.size(); ++i)
    variants.push_back(variant_json(comparison, i));
  Json json = object("format_version", kFormatVersion, "seed", comparison.first_seed, "runs",
                     comparison.seeds, "peak_hours",
                     Json::array({comparison.peak_hours.start, comparison.peak_hours.end}),
                     "variants", std::move(variants), "warnings", comparison.warnings);
  if (!comparison.sweep) return json;
  Json guesses = Json::array();
  for (const Guess& guess : comparison.sweep->guesses)
    guesses.push_back(object("name", guess.name, "low", guess.low, "high", guess.high));
  put(json, "guesses", std::move(guesses), "points", comparison.sweep->points);
  return json;
}

Json plan_json(const Plan& plan) {
  const bool by_policy = !plan.is_present() && !plan.is_managed();
  Json keys = plan.keys ? Json::array() : Json();
  for (const Key& key : plan.keys ? *plan.keys : std::vector<Key>()) keys.push_back(print_key(key));
  return object("name", plan.name(), "policy", plan.is_present() ? Json() : Json(plan.policy),
                "max_size", by_policy ? Json(plan.size) : Json(), "managed",
                plan.is_managed() ? object("threshold", plan.size, "budget", plan.splitter.budget,
                                           "every", number(to_seconds(plan.splitter.every)))
                                  : Json(),
                "split_keys", std::move(keys));
}

Json chapter_json(const Chapter& chapter) {
  Json events = Json::array();
  for (const Event* event : chapter.events) {
    events.push_back(object("event", name_of(event->kind), "began", to_seconds(event->began),
                            "time", to_seconds(event->time), "server", event->server, "bytes",
                            event->bytes, "threshold", event->threshold, "count",
                            std::llround(event->count), "cause", event->cause, "reason",
                            describe(*event)));
  }
  Json flushes = Json::object();
  for (const auto& [trigger, output] : chapter.flushes)
    flushes[std::string(trigger)] = object("files", output.files, "bytes", output.bytes);
  return object("start_key", print_key(chapter.region->range.start), "end_key",
                print_key(chapter.region->range.end), "events", std::move(events),
                "flushes_by_trigger", std::move(flushes));
}

}  // namespace

std::string to_json(const Comparison& comparison) { return text_of(comparison_json(comparison)); }

std::string to_json(const Tuning& tuning) {
  Json json = comparison_json(tuning.comparison);
  for (std::size_t i = 0; i < tuning.finalists.size(); ++i) {
    const JudgedPlan& plan = tuning.finalists[i];
    Json limits = Json::array();
    for (const Verdict& verdict : plan.verdicts)
      limits.push_back(object("holds", verdict.holds, "text", verdict.text));
    put(json["variants"][i], "plan", plan_json(plan.plan), "cost", plan.cost, "keeps_limits",
        plan.holds(), "limits", std::move(limits));
  }
  put(json, "table", tuning.table.name, "plans_tried", tuning.plans_tried, "keeps_limits",
      tuning.best().holds(), "needs_new_row_key", tuning.needs_new_row_key.has_value(), "plan",
      plan_json(tuning.best().plan), "cost", tuning.best().cost, "summary",
      summary_json(tuning.comparison.variants[tuning.chosen].summary));
  return text_of(json);
}

std::string to_json(const Story& story) {
  const RunResult& run = story.run();
  Json history = Json::array();
  for (const Chapter& chapter : story.chapters) history.push_back(chapter_json(chapter));
  Json settings = Json::array();
  for (const EffectiveSetting* setting : story.settings)
    settings.push_back(object("name", setting->declared.name, "scope", setting->scope, "value",
                              setting->value, "source", setting->source));
  Json obstacles = Json::array();
  for (const auto& obstacle : run.followed->obstacles)
    obstacles.push_back(object("cause", obstacle.cause, "reason", obstacle.reason));
  return text_of(object(
      "format_version", kFormatVersion, "seed", run.seed, "time", to_seconds(run.duration), "key",
      print_key(story.key), "answer", answer_of(story), "region",
      region_json(run.followed->state, run), "threshold", run.followed->state.threshold,
      "threshold_reason", threshold_of(*run.followed), "obstacles", std::move(obstacles), "needs",
      story.needs, "remedies", story.remedies, "history", std::move(history), "settings",
      std::move(settings), "summary", summary_json(median_summary(story.study, story.table)),
      "warnings", all_warnings(story.study)));
}

}  // namespace splitsim
