#include <fmt/format.h>

#include <optional>

#include "analysis/decisions/sensitivity.h"
#include "analysis/output/verdicts.h"

namespace splitsim {
namespace {

void add_list(Passage& passage, std::string topic, std::string_view lead,
              const std::vector<std::string>& pieces) {
  if (!pieces.empty())
    passage.findings.push_back(
        {std::move(topic), fmt::format("{}{}.", lead, fmt::join(pieces, ", "))});
}

Passage ranges(const Sweep& sweep) {
  Passage passage{
      fmt::format("Guesses, varied together at {} points with a seed each", sweep.points.size())};
  for (const Guess& guess : sweep.guesses)
    passage.findings.push_back({guess.name, guess.low + " to " + guess.high});
  return passage;
}

Passage what_matters(const Comparison& comparison, std::size_t variant) {
  const Sweep& sweep = *comparison.sweep;
  std::vector<std::vector<std::string>> effects(sweep.guesses.size());
  std::vector<std::string> poor;
  for (std::size_t cost = 0; cost < costs_from_the_summary(); ++cost) {
    const std::string_view name = sweep.costs[variant][cost].name;
    const Response response = response_of(sweep, variant, cost);
    if (response.is_poor()) poor.push_back(fmt::format("{} (fit {:.2f})", name, response.fit));
    for (std::size_t guess = 0; guess < effects.size(); ++guess) {
      if (const auto factor = response.factors[guess])
        effects[guess].push_back(
            fmt::format("{} by {:.3g} (fit {:.2f})", name, *factor, response.fit));
    }
  }
  Passage passage{"Which guess matters to " + comparison.variants[variant].name};
  std::vector<std::string> idle;
  for (std::size_t guess = 0; guess < effects.size(); ++guess) {
    add_list(passage, sweep.guesses[guess].name, "From low to high it multiplies ", effects[guess]);
    if (effects[guess].empty()) idle.push_back(sweep.guesses[guess].name);
  }
  add_list(passage, "No clear effect", "", idle);
  add_list(passage, "Poor fit", "Chance or a jump moves these, so no guess is named: ", poor);
  return passage;
}

Passage what_survives(const Comparison& comparison, std::size_t variant) {
  const Sweep& sweep = *comparison.sweep;
  std::vector<std::string> firm;
  std::vector<std::string> shaky;
  for (std::size_t cost = 0; cost < comparison.variants[variant].costs.size(); ++cost) {
    const std::optional<Survival> survival = survival_of(comparison, variant, cost);
    if (!survival) continue;
    const std::string name(comparison.variants[variant].costs[cost].name);
    if (survival->holds == std::ssize(sweep.points)) {
      firm.push_back(name);
      continue;
    }
    shaky.push_back(fmt::format(
        "{} (holds at {}, reverses at {}{})", name, survival->holds, survival->reverses,
        survival->turns_on ? "; it turns on " + sweep.guesses[*survival->turns_on].name : ""));
  }
  Passage passage{fmt::format("Whether the verdict on {} against {} survives",
                              comparison.variants[variant].name, comparison.variants[0].name)};
  add_list(passage, "Survives", "At every point: ", firm);
  add_list(passage, "Not always", "", shaky);
  return passage;
}

}  // namespace

std::vector<Passage> sensitivity_passages(const Comparison& comparison) {
  std::vector<Passage> passages = {ranges(*comparison.sweep)};
  for (std::size_t variant = 0; variant < comparison.variants.size(); ++variant)
    passages.push_back(what_matters(comparison, variant));
  for (std::size_t variant = 1; variant < comparison.variants.size(); ++variant)
    passages.push_back(what_survives(comparison, variant));
  return passages;
}

}  // namespace splitsim
