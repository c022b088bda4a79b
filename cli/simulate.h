#pragma once

#include <cstdint>
#include <functional>

#include "analysis/output/study.h"
#include "cli/model.h"

namespace splitsim {

struct RunOptions {
  std::uint64_t first_seed = 1;
  int runs = 1;
  int jobs = 1;
  bool keeps_server_series = false;
  bool keeps_work = false;
  Actor* probe = nullptr;  // joins the first run, and goes before the scenario's own actors
  // Told the share that is done, from any thread.
  std::function<void(double)> on_progress = nullptr;
};

// The same model and seeds give the same study for any number of jobs.
Study simulate(const Model& model, const RunOptions& options);

}  // namespace splitsim
