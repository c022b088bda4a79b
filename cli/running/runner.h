#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "cli/running/trial.h"

namespace splitsim {

// One run of a trial.
struct Task {
  Trial* trial;
  int run;
};

std::vector<Task> tasks_of(std::deque<Trial>& trials);

// Where a process gets its work, and leaves the results. Both are called from any thread.
struct Supply {
  std::size_t expected;  // about how many tasks will come
  std::function<std::optional<std::size_t>()> next;
  std::function<void(std::size_t, Digest)> deliver;
  bool shows_progress = true;  // on a terminal
};

// Makes the tasks that `supply` names, on up to `jobs` cores.
void run_tasks(const std::vector<Task>& tasks, int jobs, const Supply& supply);

// Makes every run here.
void run_trials(std::deque<Trial>& trials, int jobs);

}  // namespace splitsim
