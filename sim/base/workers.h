#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace splitsim {

// A fixed team of threads, the caller's among them, for loops whose turns are independent.
class Workers {
 public:
  // Does one short piece of work, or gives false if there is none. Unless the thread `is_idle`, it
  // should do only what is more urgent than a turn. It may not throw, and several threads may be in
  // it at once.
  using Errand = std::function<bool(bool is_idle)>;

  explicit Workers(int threads);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Calls `turn` for 0 to count - 1 and waits. An error drops the turns that have not begun, and
  // that of the lowest turn is rethrown.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& turn);

  // The other threads run the errand until the result is destroyed. That waits
  // for those that are in it.
  [[nodiscard]] std::shared_ptr<void> add_errand(Errand errand);
  // Says that an errand may have work again.
  void wake();

 private:
  struct Team;
  std::unique_ptr<Team> team_;
};

}  // namespace splitsim
