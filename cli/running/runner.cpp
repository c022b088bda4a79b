#include "cli/running/runner.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <numeric>
#include <optional>
#include <semaphore>
#include <utility>

#include "cli/program/progress.h"
#include "sim/base/workers.h"

namespace splitsim {
namespace {

// Each replayed run has its own budget of sampled keys, so this bounds the memory of all together.
constexpr int kMostReplaysAtOnce = 8;

}  // namespace

std::vector<Task> tasks_of(std::deque<Trial>& trials) {
  std::vector<Task> tasks;
  for (Trial& trial : trials) {
    for (int run = 0; run < trial.spec().runs; ++run) tasks.push_back({&trial, run});
  }
  return tasks;
}

void run_tasks(const std::vector<Task>& tasks, int jobs, const Supply& supply) {
  const std::size_t at_once = std::clamp<std::size_t>(supply.expected, 1, jobs);
  std::counting_semaphore<kMostReplaysAtOnce> replays(kMostReplaysAtOnce);
  Progress progress;
  std::atomic<double> done = 0;
  const auto make = [&](const Task& task) {
    std::shared_ptr<void> turn;
    if (task.trial->model()->replays()) {
      replays.acquire();
      turn.reset(&replays, [&replays](void* /*semaphore*/) { replays.release(); });
    }
    double shown = 0;
    return task.trial->simulate(task.run, jobs / static_cast<int>(at_once), [&](double share) {
      if (supply.shows_progress)
        progress.show(done += (share - std::exchange(shown, share)) /
                              static_cast<double>(std::max(supply.expected, at_once)));
    });
  };
  std::atomic<bool> failed = false;
  Workers(static_cast<int>(at_once)).for_each(at_once, [&](std::size_t /*thread*/) {
    try {
      for (auto index = supply.next(); index && !failed; index = supply.next())
        supply.deliver(*index, make(tasks[*index]));
    } catch (...) {
      failed = true;
      throw;
    }
  });
}

void run_trials(std::deque<Trial>& trials, int jobs) {
  const std::vector<Task> tasks = tasks_of(trials);
  std::vector<std::size_t> all(tasks.size());
  std::iota(all.begin(), all.end(), 0);
  TaskQueue queue(std::move(all));
  const auto accept = [&tasks](std::size_t index, Digest digest) {
    tasks[index].trial->accept(tasks[index].run, std::move(digest));
  };
  run_tasks(tasks, jobs, {tasks.size(), [&queue] { return queue.next(); }, accept});
}

}  // namespace splitsim
