#include "analysis/decisions/speed_fit.h"

#include <algorithm>

namespace splitsim {

// Student's t for 95%, within 3% from three degrees of freedom on.
Estimate estimate_of(const LinearFit& fit, std::size_t term, std::size_t samples) {
  const auto freedom = static_cast<double>(samples - fit.coefficients.size());
  const double reach = fit.standard_errors[term] *
                       (1.96 + (2.4 + (2.6 + 5.7 / (freedom * freedom)) / freedom) / freedom);
  const double value = fit.coefficients[term];
  return {value, std::max(0.0, value - reach), value + reach};
}

// An interval that reaches 0 sets no upper bound, so one is set here.
Estimate as_rate(const Estimate& slope) {
  return {1 / slope.value, 1 / slope.high, 1 / std::max(slope.low, slope.value / 10)};
}

// Errors grow with the size of the work, so each row is scaled by it.
std::optional<LinearFit> fit_times(const std::vector<TimedWork>& samples,
                                   std::optional<double> overhead) {
  std::vector<double> sizes;
  for (const TimedWork& sample : samples) sizes.push_back(sample.bytes);
  std::ranges::sort(sizes);
  std::vector<std::vector<double>> terms;
  std::vector<double> observed;
  for (const TimedWork& sample : samples) {
    const double weight = 1 / (sample.bytes + sizes[sizes.size() / 2] + 1);
    terms.push_back({sample.bytes * weight});
    if (!overhead) terms.back().push_back(sample.count * weight);
    observed.push_back((sample.seconds - overhead.value_or(0) * sample.count) * weight);
  }
  const auto fit = fit_linear(terms, observed);
  return fit && fit->coefficients[0] > 0 ? fit : std::nullopt;
}

Speed fit_speed(const std::vector<TimedWork>& samples, double usual_overhead) {
  const auto both = fit_times(samples, std::nullopt);
  if (both && both->coefficients[1] >= 0) {
    const Estimate slope = estimate_of(*both, 0, samples.size());
    if (slope.low > slope.value / 4) return {as_rate(slope), estimate_of(*both, 1, samples.size())};
  }
  // The sizes are too alike to tell the two apart.
  Speed speed{.held_overhead = usual_overhead};
  for (const TimedWork& sample : samples)
    speed.held_overhead = std::min(speed.held_overhead, sample.seconds / sample.count / 2);
  if (const auto fit = fit_times(samples, speed.held_overhead))
    speed.rate = as_rate(estimate_of(*fit, 0, samples.size()));
  return speed;
}

}  // namespace splitsim
