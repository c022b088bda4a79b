#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace splitsim {

// A fixed team of threads, the caller's among them, for loops whose turns are independent.
class Workers {
 public:
  explicit Workers(int threads);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Calls `turn` for 0 to count - 1 and waits. If turns throw, rethrows the lowest turn's error.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& turn);

 private:
  struct Team;
  std::unique_ptr<Team> team_;
};

}  // namespace splitsim
