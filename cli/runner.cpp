#include "cli/runner.h"

#include <atomic>
#include <memory>
#include <semaphore>
#include <utility>

#include "cli/progress.h"
#include "sim/base/workers.h"

namespace splitsim {
namespace {

// Each replayed run has its own budget of sampled keys, so this bounds the memory of all together.
constexpr int kMostReplaysAtOnce = 8;

struct Task {
  Trial* trial;
  int run;
};

}  // namespace

void Runner::run(std::deque<Trial>& trials) const {
  std::vector<Task> tasks;
  for (Trial& trial : trials) {
    for (int run = 0; run < trial.spec().runs; ++run) tasks.push_back({&trial, run});
  }
  if (tasks.empty()) return;
  const int at_once = static_cast<int>(std::min<std::size_t>(jobs_, tasks.size()));
  std::counting_semaphore<kMostReplaysAtOnce> replays(kMostReplaysAtOnce);
  Progress progress;
  std::atomic<double> done = 0;
  Workers(at_once).for_each(tasks.size(), [&](std::size_t index) {
    const auto [trial, run] = tasks[index];
    std::shared_ptr<void> turn;
    if (trial->model()->replays()) {
      replays.acquire();
      turn.reset(&replays, [&replays](void* /*semaphore*/) { replays.release(); });
    }
    double shown = 0;
    trial->accept(run, trial->simulate(run, jobs_ / at_once, [&](double share) {
      progress.show(done +=
                    (share - std::exchange(shown, share)) / static_cast<double>(tasks.size()));
    }));
  });
}

}  // namespace splitsim
