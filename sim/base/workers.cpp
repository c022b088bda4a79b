#include "sim/base/workers.h"

#include <atomic>
#include <cstdint>
#include <exception>
#include <list>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <thread>
#include <utility>
#include <vector>

#include "sim/base/signal.h"

namespace splitsim {

struct Workers::Team {
  // The turns that no one has taken.
  struct alignas(8) Open {
    std::uint32_t begin;
    std::uint32_t end;
  };

  Signal work_came;
  Signal loop_ended;
  std::atomic<Open> open = Open{0, 0};
  std::atomic<std::size_t> unfinished = 0;
  const std::function<void(std::size_t)>* turn = nullptr;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::size_t failed_turn = 0;

  std::shared_mutex errands_mutex;
  std::list<Errand> errands;
  std::atomic<bool> changing_errands = false;
  std::atomic<bool> disbanded = false;
  std::vector<std::jthread> helpers;

  // Even threads take turns from the front and odd ones from the back, so that from one loop to the
  // next a turn tends to stay with a core and its cache.
  std::optional<std::size_t> take_turn(bool at_back) {
    for (Open seen = open; seen.begin < seen.end;) {
      const Open left = at_back ? Open{seen.begin, seen.end - 1} : Open{seen.begin + 1, seen.end};
      if (open.compare_exchange_weak(seen, left)) return at_back ? left.end : seen.begin;
    }
    return std::nullopt;
  }

  // False if none was open.
  bool take_turns(bool at_back) {
    std::size_t finished = 0;
    for (; const auto index = take_turn(at_back); ++finished) {
      try {
        (*turn)(*index);
      } catch (...) {
        const Open dropped = open.exchange({0, 0});
        finished += dropped.end - dropped.begin;
        const std::scoped_lock lock(failure_mutex);
        if (failure && failed_turn < *index) continue;
        failure = std::current_exception();
        failed_turn = *index;
      }
    }
    if (finished > 0 && (unfinished -= finished) == 0) loop_ended.raise();
    return finished > 0;
  }

  bool run_errands(bool is_idle) {
    if (changing_errands) return false;
    const std::shared_lock lock(errands_mutex);
    bool worked = false;
    for (const Errand& errand : errands) worked |= errand(is_idle);
    return worked;
  }

  void change_errands(const std::function<void()>& change) {
    changing_errands = true;
    const std::scoped_lock lock(errands_mutex);
    change();
    changing_errands = false;
    work_came.raise();
  }

  void help(bool at_back) {
    for (unsigned seen = work_came.count(); !disbanded; seen = work_came.count()) {
      if (!run_errands(false) && !take_turns(at_back) && !run_errands(true))
        work_came.await_change(seen);
    }
  }
};

Workers::Workers(int threads) : team_(std::make_unique<Team>()) {
  for (int i = 1; i < threads; ++i)
    team_->helpers.emplace_back([this, i] { team_->help(i % 2 == 1); });
}

Workers::~Workers() {
  team_->disbanded = true;
  wake();
  team_->helpers.clear();
}

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& turn) {
  team_->turn = &turn;
  team_->unfinished = count;
  team_->open = {0, static_cast<std::uint32_t>(count)};
  wake();
  team_->take_turns(false);
  const Signal& ended = team_->loop_ended;
  for (unsigned seen = ended.count(); team_->unfinished > 0; seen = ended.count())
    ended.await_change(seen);
  if (team_->failure) std::rethrow_exception(std::exchange(team_->failure, nullptr));
}

std::shared_ptr<void> Workers::add_errand(Errand errand) {
  Team* const team = team_.get();
  std::list<Errand>::iterator place;
  team->change_errands([&] { place = team->errands.insert(team->errands.end(), errand); });
  return {team, [team, place](void* /*team*/) {
            team->change_errands([&] { team->errands.erase(place); });
          }};
}

void Workers::wake() { team_->work_came.raise(); }

}  // namespace splitsim
