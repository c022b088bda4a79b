#include "sim/server/timers.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "sim/server/region.h"

namespace splitsim {
namespace {

// A multimap keeps equal times in their order of arrival.
TEST(Timers, RingAsASortedListWouldAtEveryScaleOfTime) {
  std::vector<Region> regions(50);
  for (const Time scale : {Time{3}, kSecond, kDay}) {
    Random random(scale);
    Timers timers;
    std::multimap<Time, Region*> model;
    Time now = 0;
    for (int step = 0; step < 4000; ++step) {
      const std::size_t choice = random.below(10);
      const Time ahead = now + static_cast<Time>(random.below(scale << random.below(8)));
      if (choice == 0) {
        std::vector<Region*> listed;
        std::vector<Region*> due;
        timers.list_due(ahead, listed);
        for (auto each = model.begin(); each != model.upper_bound(ahead); ++each)
          due.push_back(each->second);
        std::ranges::sort(listed);
        std::ranges::sort(due);
        ASSERT_EQ(listed, due);
      } else if (choice < (step < 2000 ? 7 : 4) || model.empty()) {
        Region& region = regions[random.below(regions.size())];
        timers.add(ahead, region, nullptr);
        model.emplace(ahead, &region);
      } else {
        const Timers::Timer timer = timers.take_next();
        ASSERT_EQ(now = timer.time, model.begin()->first);
        ASSERT_EQ(timer.region, model.begin()->second);
        model.erase(model.begin());
      }
      ASSERT_EQ(timers.next_time(), model.empty() ? kNever : model.begin()->first);
    }
  }
}

}  // namespace
}  // namespace splitsim
