#include "sim/base/workers.h"

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace splitsim {
namespace {

// Loops follow one another within microseconds, which is less than a sleeping thread takes to wake.
void await_change(const std::atomic<unsigned>& value, unsigned from) {
  for (int spins = 0; spins < 300 && value.load() == from; ++spins) std::this_thread::yield();
  value.wait(from);
}

}  // namespace

struct Workers::Team {
  std::vector<std::jthread> helpers;
  std::atomic<unsigned> round = 0;
  std::atomic<unsigned> busy_helpers = 0;
  // Even threads take turns from the front and odd ones from the back, so that from one loop to the
  // next a turn tends to stay with a core and its cache.
  std::atomic<std::size_t> turns_taken = 0;
  std::atomic<std::size_t> from_front = 0;
  std::atomic<std::size_t> from_back = 0;
  std::size_t turns = 0;
  const std::function<void(std::size_t)>* turn = nullptr;  // null disbands the team
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_turn = 0;

  void take_turns(bool at_back) {
    while (turns_taken++ < turns) {
      const std::size_t i = at_back ? turns - ++from_back : from_front++;
      try {
        (*turn)(i);
      } catch (...) {
        const std::scoped_lock lock(failure_mutex);
        turns_taken = turns;
        if (failure && failed_turn < i) continue;
        failure = std::current_exception();
        failed_turn = i;
      }
    }
  }

  void help(bool at_back) {
    for (unsigned seen = 0;; ++seen) {
      await_change(round, seen);
      if (turn == nullptr) return;
      take_turns(at_back);
      if (--busy_helpers == 0) busy_helpers.notify_one();
    }
  }

  void begin_round(const std::function<void(std::size_t)>* work, std::size_t count) {
    turn = work;
    turns = count;
    turns_taken = from_front = from_back = 0;
    busy_helpers = static_cast<unsigned>(helpers.size());
    ++round;
    round.notify_all();
  }
};

Workers::Workers(int threads) : team_(std::make_unique<Team>()) {
  for (int i = 1; i < threads; ++i)
    team_->helpers.emplace_back([this, i] { team_->help(i % 2 == 1); });
}

Workers::~Workers() {
  team_->begin_round(nullptr, 0);
  team_->helpers.clear();
}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& turn) {
  team_->begin_round(&turn, count);
  team_->take_turns(false);
  while (const unsigned busy = team_->busy_helpers) await_change(team_->busy_helpers, busy);
  if (team_->failure) std::rethrow_exception(std::exchange(team_->failure, nullptr));
}

}  // namespace splitsim
