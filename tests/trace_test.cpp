// Traces as people save them, and putting their rows in order.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <random>
#include <sstream>

#include "input/traces/trace_reader.h"
#include "support/files.h"
#include "workloads/replay/played_trace.h"

namespace splitsim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// "SECONDS KEY SIZE;" for each row.
std::string rows_of(const std::string& text, TraceSpec spec = {}) {
  const TestFiles files;
  spec.file = {files.write("trace.csv", text)};
  const auto reader = open_trace(spec);
  std::string rows;
  for (TraceBlock block; reader->read_block(block);) {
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
           R"({"time":0.5,"key":"a","size":10} {"size":"2500","Row Key":"\u0062","ts":1006.25})",
           R"([ { "time_ms": 500, "key": "a", "size": 10, "more": {"key": "}", "size": [1]} },
                { "time_ms": 1006250, "key": "b", "size": 2500, "type": "click" } ])",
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

TEST(Trace, ReadsSizesOfEveryLengthAfterKeysOfEveryLength) {
  std::string text = "time,key,size\n";
  std::string rows;
  for (std::size_t length = 1; length < 200; ++length) {
    const std::string key(length, 'k');
    const std::string size = std::string("1908070654").substr(0, 1 + length % 10);
    text += fmt::format("1,{},{}{}\n", key, size, length % 3 == 0 ? "\r" : "");
    rows += fmt::format("1 {} {};", key, size);
  }
  EXPECT_EQ(rows_of(text), rows);
  for (const char* size : {"1:", "/1", "1\xB0", "2147483648"})
    EXPECT_THROW(rows_of(fmt::format("time,key,size\n1,k,{}\n", size)), InputError) << size;
}

TEST(Trace, MapsColumnsByName) {
  EXPECT_EQ(rows_of("key,at,id,n\nx,1,k,7\n",
                    {.time_column = "at", .key_column = "id", .size_column = "n"}),
            "1 k 7;");
  EXPECT_EQ(rows_of("time,key\n1,k\n", {.value_size = 9}), "1 k 9;");
  EXPECT_EQ(rows_of("time,size\n1,9\n", {.key_column = "time"}), "1 1 9;");
}

// Older releases print numbers without quotes, no types, and one line for all entries.
TEST(Trace, ReadsTheLogsOfOlderReleases) {
  const auto entry = [](const char* table, const char* family, std::int64_t stamp) {
    return fmt::format(
        R"({{"sequence":7,"table":"{}","actions":[{{"timestamp":{},"family":"{}","qualifier":"q",)"
        R"("vlen":9,"row":"\\x41","tag":["x"]}}]}})",
        table, stamp, family);
  };
  EXPECT_EQ(rows_of("INFO {main} start\n[" + entry("t", "d", 1805029500000) + "," +
                    entry("t", "METAFAMILY", 1) + "," + entry("hbase:meta", "info", 1) + "," +
                    entry("t", "d", 5) + "]"),
            "1805029500 A 9;1805029500 A 9;");
}

// The keys are the first that YCSB itself prints.
TEST(Trace, HasYcsbsKeysInItsOrder) {
  const std::string load = "recordcount=3\nfieldcount=1\nphase=load\n";
  EXPECT_EQ(rows_of(load),
            "0 user6284781860667377211 100;1 user8517097267634966620 100;"
            "2 user1820151046732198393 100;");
  EXPECT_EQ(rows_of(load + "insertorder=ordered\nzeropadding : 3\ninsertstart 2"),
            "0 user002 100;");
}

// Of 20,000 updates to a million records, how many go to the records from `first` to `last`.
TEST(Trace, DrawsYcsbsRecordsByTheirLaws) {
  const auto share = [](const std::string& law, std::int64_t first, std::int64_t last) {
    std::istringstream rows(
        rows_of("recordcount=1000000\noperationcount=20000\nreadproportion=0\nphase=run\n"
                "insertorder=ordered\nrequestdistribution=" +
                law));
    double hits = 0;
    for (std::string row; std::getline(rows, row, ';');) {
      const std::int64_t record = std::stoll(row.substr(row.find("user") + 4));
      hits += record >= first && record <= last ? 1 : 0;
    }
    return hits / 20000;
  };
  EXPECT_NEAR(share("uniform", 0, 249'999), 0.25, 0.01);
  EXPECT_NEAR(share("hotspot", 0, 199'999), 0.8, 0.01);
  EXPECT_EQ(share("sequential", 0, 9'999), 0.5);
  // YCSB's own constant for the sum of ten billion ranks is 26.469.
  constexpr std::int64_t kHottest = 6284781860667377211 % 1'000'001;
  EXPECT_NEAR(share("zipfian", kHottest, kHottest), 1 / 26.469, 0.005);
  EXPECT_NEAR(share("latest", 999'999, 999'999), 1 / 15.39, 0.006);
  EXPECT_NEAR(share("exponential", 142'857, 999'999), 0.95 / (1 - std::pow(0.05, 7 / 6.0)), 0.005);
}

TEST(PlayedTrace, SortsRowsThatAreUpToAMinuteLate) {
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
  PlayedTrace trace(
      {.start = kStart, .stop = kDay, .trace = TraceSpec{{files.write("trace.csv", text)}}}, kDay,
      {{"t", {"d"}}});

  std::vector<bool> seen(kRows);
  Time previous = 0;
  for (auto block = trace.next(nullptr); block; block = trace.next(std::move(block))) {
    for (const TraceRow& row : block->live()) {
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
