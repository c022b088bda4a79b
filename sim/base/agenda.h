#pragma once

#include <functional>
#include <map>
#include <utility>

#include "sim/base/time.h"

namespace splitsim {

// Rare work that carries its own state, ordered by time and then by arrival.
class Agenda {
 public:
  using Task = std::function<void()>;

  void add(Time time, Task task) { tasks_.emplace(time, std::move(task)); }
  Time next_time() const { return tasks_.empty() ? kNever : tasks_.begin()->first; }
  Task take_next() { return std::move(tasks_.extract(tasks_.begin()).mapped()); }

 private:
  std::multimap<Time, Task> tasks_;
};

}  // namespace splitsim
