#pragma once

// A run's course at a fixed number of even steps, so that seeds and variants can be laid together.
#include <array>
#include <span>
#include <vector>

#include "analysis/figures.h"

namespace splitsim {

constexpr int kCurveSteps = 120;

struct CurveKind {
  std::string_view title;
  Unit unit;
  double (*during)(const RunResult& run, Period step);
};

std::span<const CurveKind> curve_kinds();

// By kind and by step. They end early if the run did.
using Curves = std::vector<std::vector<float>>;

// The run must have a checkpoint at each sample. `duration` is the scenario's.
Curves curves_of(const RunResult& run, Time duration);

// By kind and by step: the lowest, median and highest of the seeds.
using Bands = std::vector<std::vector<std::array<float, 3>>>;

Bands bands_of(const std::vector<const Curves*>& seeds);

}  // namespace splitsim
