// The limit for flow: what a discrete-event simulator pays for its timers alone.
#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

int main() {
  constexpr int kTimers = 20'000;
  constexpr int kEvents = 50'000'000;
  using Timer = std::pair<std::uint64_t, int>;

  std::uint64_t state = 1;
  const auto delay = [&state] {
    return (state = state * 6364136223846793005 + 1442695040888963407) >> 40;
  };
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> heap;
  for (int timer = 0; timer < kTimers; ++timer) heap.emplace(delay(), timer);
  for (int event = 0; event < kEvents; ++event) {
    const auto [time, timer] = heap.top();
    heap.pop();
    heap.emplace(time + delay(), timer);
  }
  std::puts(std::to_string(heap.top().first).c_str());
}
