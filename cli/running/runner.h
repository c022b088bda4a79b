#pragma once

#include <atomic>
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

// Hands out the numbers of some tasks, in order and each once, to any thread.
class TaskQueue {
 public:
  explicit TaskQueue(std::vector<std::size_t> numbers) : numbers_(std::move(numbers)) {}

  std::optional<std::size_t> next() {
    const std::size_t index = taken_++;
    return index < numbers_.size() ? std::optional(numbers_[index]) : std::nullopt;
  }
  void drop_the_rest() { taken_ = numbers_.size(); }

 private:
  std::vector<std::size_t> numbers_;
  std::atomic<std::size_t> taken_ = 0;
};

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
