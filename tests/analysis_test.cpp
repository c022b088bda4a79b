// Storms and hotspots, on histories that are built by hand.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>

#include "analysis/hotspots.h"
#include "analysis/lineage.h"
#include "analysis/storms.h"

namespace splitsim {
namespace {

constexpr StormRules kRules{.window = 10 * kMinute, .splits = 4};

RegionRef region(const Key& start, const Key& end, int table = 0) {
  return std::make_shared<RegionInfo>(RegionInfo{table, {start, end}});
}

class History {
 public:
  // Offline for two seconds, with 5 writes delayed. Each daughter rewrites 100 bytes, and the
  // second is done after `unfinished`. Gives the upper daughter.
  RegionRef split(Time time, int server, Time unfinished = kMinute,
                  const RegionRef& parent = region("", ""), const Key& key = "m") {
    const std::vector daughters = {region(parent->range.start, key),
                                   region(key, parent->range.end)};
    add({.kind = EventKind::kSplit,
         .time = time,
         .began = time - 2 * kSecond,
         .server = server,
         .table = 0,
         .region = parent,
         .related = daughters,
         .count = 5});
    for (const int i : {0, 1}) {
      add({.kind = EventKind::kReferencesCompacted,
           .time = time + (i + 1) * unfinished / 2,
           .region = daughters[i],
           .bytes = 100});
    }
    return daughters[1];
  }

  void add(const Event& event) {
    events_.insert(std::ranges::upper_bound(events_, event.time, {}, &Event::time), event);
  }

  std::vector<Storm> storms(Time end = kDay) const {
    return find_storms(trace_splits(events_), kRules, Lineage(events_), end);
  }
  SplitPeaks peaks() const { return find_peaks(trace_splits(events_), kRules.window); }
  std::vector<Hotspot> hotspots(const std::vector<Heat>& heat) const {
    return find_hotspots(heat, Lineage(events_));
  }

 private:
  std::vector<Event> events_;
};

History splits_at(const std::vector<int>& minutes) {
  History history;
  for (const int minute : minutes) history.split(minute * kMinute, minute % 2);
  return history;
}

TEST(Storm, NeedsEnoughSplitsInOneWindow) {
  EXPECT_EQ(splits_at({1, 2, 3}).storms().size(), 0);
  EXPECT_EQ(splits_at({1, 5, 9, 12, 16, 20}).storms().size(), 0);
  EXPECT_EQ(splits_at({1, 5, 9, 12, 16, 20}).peaks().in_window, 3);
  EXPECT_EQ(splits_at({1, 2, 3, 4, 101, 102, 103, 104}).storms().size(), 2);
}

TEST(Storm, LastsUntilItsLastReferencesAreCompacted) {
  const History history = splits_at({1, 20, 22, 24, 27, 32, 60});
  ASSERT_EQ(history.storms().size(), 1);
  const Storm storm = history.storms()[0];
  EXPECT_EQ(storm.start, 20 * kMinute);
  EXPECT_EQ(storm.end, 33 * kMinute);
  EXPECT_TRUE(storm.ended);
  EXPECT_EQ(storm.splits, 5);
  EXPECT_EQ(storm.worst_server, 0);
  EXPECT_EQ(storm.worst_server_splits, 4);
  EXPECT_EQ(storm.bytes_rewritten, 1000);
  EXPECT_EQ(storm.offline, 10 * kSecond);
  EXPECT_EQ(storm.delayed_writes, 25);
  EXPECT_EQ(storm.cause, "equal_regions");
  EXPECT_EQ(history.peaks().per_server, 3);
}

TEST(Storm, IsAlsoFourUnfinishedSplitsOnOneServer) {
  History one_server;
  History two_servers;
  for (int i = 0; i < 4; ++i) {
    one_server.split(i * kHour, 7, 5 * kHour);
    two_servers.split(i * kHour, i % 2, 5 * kHour);
  }
  ASSERT_EQ(one_server.storms().size(), 1);
  EXPECT_EQ(one_server.storms()[0].end, 8 * kHour);
  EXPECT_FALSE(one_server.storms(7 * kHour)[0].ended);
  EXPECT_EQ(one_server.peaks().unfinished_per_server, 4);
  EXPECT_EQ(two_servers.storms().size(), 0);
}

TEST(Storm, NamesItsCause) {
  History cascade;
  History backlog;
  RegionRef last = region("", "");
  for (int i = 1; i <= 4; ++i) {
    last = cascade.split(i * kMinute, 0, kSecond, last, std::to_string(i));
    const RegionRef blocked = region("", "");
    backlog.add({.kind = EventKind::kSplitRefused, .region = blocked, .cause = "too_many_files"});
    backlog.split(i * kMinute, i, kSecond, blocked);
  }
  EXPECT_EQ(cascade.storms().at(0).cause, "cascade");
  EXPECT_EQ(backlog.storms().at(0).cause, "compaction_backlog");
}

// A server with 60% of the writes for an hour. Of ten servers, one is hot from 20% on.
Heat heat(int hour, int server, const RegionRef& hot, double in_region = 0.6,
          double indivisible = 0) {
  return {hour * kHour, (hour + 1) * kHour, server, 0.2,       0.6,
          in_region,    indivisible,        {hot},  hot->range};
}

TEST(Hotspot, BeginsAtTwiceAnEvenShare) {
  EXPECT_GT(hot_share(1), 1);
  EXPECT_EQ(hot_share(2), 0.75);
  EXPECT_EQ(hot_share(10), 0.2);
}

TEST(Hotspot, IsFollowedThroughSplitsAndMoves) {
  History history;
  const RegionRef first = history.split(kMinute, 0, kMinute, region("", ""), "a");
  const RegionRef second = history.split(2 * kHour, 0, kMinute, first, "b");
  const RegionRef third = history.split(3 * kHour, 0, kMinute, second, "c");
  const auto found = history.hotspots({heat(1, 0, first), heat(2, 0, second), heat(3, 4, third)});
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].longest_episode, 3 * kHour);
  EXPECT_EQ(found[0].splits_survived, 2) << "the first came before it";
  EXPECT_THAT(found[0].servers, testing::ElementsAre(0, 4));
  EXPECT_EQ(found[0].range.start, "c");
}

TEST(Hotspot, IsApartFromOtherRangesAndTables) {
  const auto found = History().hotspots({heat(0, 0, region("a", "b")), heat(1, 0, region("x", "y")),
                                         heat(2, 0, region("x", "y", 1))});
  EXPECT_EQ(found.size(), 3);
}

TEST(Hotspot, ThatReturnsEveryDayIsOne) {
  const RegionRef hot = region("a", "b");
  const auto daily = History().hotspots({heat(9, 0, hot), heat(33, 0, hot), heat(57, 0, hot)});
  ASSERT_EQ(daily.size(), 1);
  EXPECT_TRUE(daily[0].daily);
  EXPECT_EQ(daily[0].episodes.size(), 3U);
  EXPECT_EQ(daily[0].hot_time, 3 * kHour);
  EXPECT_FALSE(History().hotspots({heat(9, 0, hot), heat(45, 0, hot)}).at(0).daily);
}

TEST(Hotspot, GetsTheRemedyThatFits) {
  const auto remedy = [](double in_region, double indivisible) {
    return History().hotspots({heat(0, 0, region("", ""), in_region, indivisible)}).at(0).remedy;
  };
  EXPECT_EQ(remedy(0.1, 0), "balance");
  EXPECT_EQ(remedy(0.6, 0.1), "split_on_traffic");
  EXPECT_EQ(remedy(0.6, 0.5), "new_row_key");
}

}  // namespace
}  // namespace splitsim
