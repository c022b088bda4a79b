#include "sim/base/workers.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <stdexcept>
#include <vector>

namespace splitsim {
namespace {

TEST(Workers, TakeEachTurnOnce) {
  Workers workers(3);
  for (std::size_t count = 0; count < 200; ++count) {
    std::vector<int> taken(count);
    workers.for_each(count, [&taken](std::size_t turn) { ++taken[turn]; });
    ASSERT_THAT(taken, testing::Each(1));
  }
}

TEST(Workers, RethrowATurnsErrorAndGoOn) {
  Workers workers(3);
  const auto fail_once = [](std::size_t turn) {
    if (turn == 40) throw std::runtime_error("turn 40");
  };
  EXPECT_THAT([&] { workers.for_each(100, fail_once); },
              testing::ThrowsMessage<std::runtime_error>("turn 40"));
  std::atomic<int> taken = 0;
  workers.for_each(100, [&taken](std::size_t /*turn*/) { ++taken; });
  EXPECT_EQ(taken, 100);
}

// As when a trace comes through a pipe that has nothing yet.
TEST(Workers, FinishALoopWhileAnErrandIsStuck) {
  Workers workers(2);
  std::latch entered(1);
  std::latch released(1);
  std::atomic<bool> done = false;
  auto errand = workers.add_errand([&](bool /*is_idle*/) {
    if (done) return false;
    entered.count_down();
    released.wait();
    return done = true;
  });
  entered.wait();
  int taken = 0;
  workers.for_each(10, [&taken](std::size_t /*turn*/) { ++taken; });
  EXPECT_EQ(taken, 10);
  released.count_down();
  errand.reset();
  EXPECT_TRUE(done) << "an errand is not removed while a thread is in it";
}

}  // namespace
}  // namespace splitsim
