// Traces as people save them, and putting their rows in order.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <random>

#include "input/trace_reader.h"
#include "sim/server/region.h"
#include "support/files.h"
#include "workloads/replay/ordered_trace.h"

namespace splitsim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// "SECONDS KEY SIZE;" for each row.
std::string rows_of(const std::string& text, TraceSpec spec = {}) {
  const TestFiles files;
  spec.file = {files.write("trace.csv", text)};
  TraceReader reader(spec);
  std::string rows;
  for (TraceBlock block; reader.read_block(block);) {
    for (const TraceRow& row : block.rows)
      rows += fmt::format("{} {} {};", to_seconds(row.time), row.key(), row.value_size);
  }
  return rows;
}

TEST(Trace, ReadsTheSameRowsHoweverTheyAreSaved) {
  for (const char* text : {
           "time,key,size\n0.5,a,10\n1006.25,b,2500\n",
           "\xEF\xBB\xBFtime,key,size\r\n0.5,a,10\r\n1006.25,b,2500",
           "time,key,size\r0.5,a,10\r1006.25,b,2500\r",
           "Value Size\tnote\tRow_Key\tTimestamp\n10\t\ta\t0.5\n2500\tx\tb\t1006.25\n",
           "Writes of Monday\n\ntime, key, size\n0.5, a, 10\n,,\n1006.25, b, 2500\n\n",
           "time,key,size\n0.5,a,10\n# a, b, c\n#7,x,1\ntime,key,size\n1006.25,b,2500\n",
           "time;key;size\n0,5;a;10\n1.006,25;b;2.500\n",
           "time,key,size\n\"0.5\",\"a\",\"10\"\n\"1,006.25\",\"b\",\"2,500\"\n",
           "time_ms,key,size\n500,a,10.0\n1006250,b,2.5e3\n",
           "time,key,size\n00:00:00.5,a,10 B\n00:16:46.25,b,2500\n",
       }) {
    EXPECT_EQ(rows_of(text), "0.5 a 10;1006.25 b 2500;") << text;
  }
}

TEST(Trace, ReadsDatesInTheUsualSpellings) {
  for (const char* date :
       {"2027-03-14T13:05:00Z", "2027-03-14 14:05:00+01:00", "14.03.2027 13:05",
        "3/14/2027 1:05 PM", "14 Mar 2027 13:05:00 GMT", "1805029500", "1805029500000"}) {
    EXPECT_EQ(rows_of(fmt::format("time,key,size\n{},k,1\n", date)), "1805029500 k 1;") << date;
  }
}

TEST(Trace, DoesNotGuessTheOrderOfDayAndMonth) {
  const std::string text = "time,key,size\n01/02/2027,k,1\n";
  EXPECT_THAT([&] { rows_of(text); }, ThrowsMessage<InputError>(HasSubstr("date_order")));
  EXPECT_EQ(rows_of(text, {.date_order = DateOrder::kDayFirst}), "1801440000 k 1;");
  EXPECT_EQ(rows_of(text, {.date_order = DateOrder::kMonthFirst}), "1798848000 k 1;");
}

TEST(Trace, DoesNotTakeASpreadsheetsErrorForAComment) {
  for (const char* cell : {"#DIV/0!", "#N/A", "#####"}) {
    EXPECT_THAT([&] { rows_of(fmt::format("time,key,size\n{},k,1\n", cell)); },
                ThrowsMessage<InputError>(HasSubstr("trace.csv:2: the time")));
  }
}

TEST(Trace, KeepsAKeysBytesUnlessEscaped) {
  const std::string text = "time,key,size\n1, \\x41é ,1\n";
  EXPECT_EQ(rows_of(text), "1  \\x41é  1;");
  EXPECT_EQ(rows_of(text, {.escaped = true}), "1  Aé  1;");
}

TEST(Trace, MapsColumnsByName) {
  EXPECT_EQ(rows_of("key,at,id,n\nx,1,k,7\n",
                    {.time_column = "at", .key_column = "id", .size_column = "n"}),
            "1 k 7;");
  EXPECT_EQ(rows_of("time,key\n1,k\n", {.value_size = 9}), "1 k 9;");
}

TEST(OrderedTrace, SortsRowsThatAreUpToAMinuteLate) {
  constexpr int kRows = 60'000;  // many blocks
  constexpr Time kStart = kHour;
  std::mt19937 random(1);
  std::vector<Time> times;
  std::string text = "time_ms,key,size\n";
  for (int row = 0; row < kRows; ++row) {
    const Time lag = random() % 4 == 0 ? static_cast<Time>(random() % 60'000) : 0;
    const Time milliseconds = std::max<Time>(0, Time{row} * 10 - lag);
    times.push_back(milliseconds * kMillisecond);
    text += std::to_string(milliseconds) + "," + std::to_string(row) + ",1\n";
  }
  const TestFiles files;
  Region region;
  OrderedTrace trace({{files.write("trace.csv", text)}}, kStart, kDay,
                     std::make_shared<RegionMap>(std::vector{&region}));

  std::vector<bool> seen(kRows);
  Time previous = 0;
  for (auto next = trace.next_rows(); !next.rows.empty(); next = trace.next_rows()) {
    for (const TraceRow& row : next.rows) {
      const int number = std::stoi(std::string(row.key()));
      ASSERT_FALSE(seen.at(number));
      seen[number] = true;
      ASSERT_GE(times[number], previous);
      previous = times[number];
      ASSERT_EQ(row.time, kStart + (times[number] / kBatchPeriod + 1) * kBatchPeriod);
    }
  }
  EXPECT_EQ(std::ranges::count(seen, true), kRows);
}

}  // namespace
}  // namespace splitsim
