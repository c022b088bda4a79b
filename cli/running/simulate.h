#pragma once

#include <functional>
#include <optional>

#include "analysis/study.h"
#include "cli/running/model.h"

namespace splitsim {

// Nothing here but the seed changes what happens in a run.
struct RunRequest {
  std::uint64_t seed = 1;
  int threads = 1;  // at most
  Time stop_at = kNever;
  bool keeps_checkpoints = false;  // at each sample
  bool keeps_server_series = false;
  bool keeps_key_maps = false;
  bool keeps_data_profiles = false;
  std::optional<TableKey> followed_key = std::nullopt;
  Actor* probe = nullptr;  // goes before the scenario's own actors
  std::function<void(Time)> on_progress = nullptr;
};

RunResult simulate_run(const Model& model, const RunRequest& request);

struct RunOptions {
  std::uint64_t first_seed = 1;
  int runs = 1;
  int jobs = 1;
  Actor* probe = nullptr;  // joins the first run
};

// The same model and seeds give the same study for any number of jobs.
Study simulate(const Model& model, const RunOptions& options);

}  // namespace splitsim
