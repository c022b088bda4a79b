#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "splitsim/plugin.h"
#include "splitsim/simulation.h"
#include "support/files.h"

namespace splitsim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr auto kScenario = R"(
  duration = "100s"
  cluster = { servers = 2 }
  table = [{ name = "busy" }, { name = "idle" }]
  workload = [{ table = "busy", key = "{hex:16}", rate = 50, value_size = 100 }]
)";

TEST(Simulation, GivesTheFiguresOfTheClusterAndOfEachTable) {
  const TestFiles files;
  const std::string path = files.write("s.toml", kScenario);
  const Simulation simulation(path, {.set = {"workload.rate=200"}, .seed = 7, .runs = 3});
  EXPECT_EQ(simulation.figure("writes"), 200 * 100);
  EXPECT_EQ(simulation.figure("writes", "idle"), 0);
  EXPECT_EQ(simulation.figure("regions"), 2);
  EXPECT_EQ(simulation.figure("first_split_time"), std::nullopt);
  EXPECT_THAT(simulation.json(), testing::ContainsRegex("\"seed\": ?9"));
}

TEST(Simulation, NamesTheCauseOfBadInput) {
  const TestFiles files;
  const std::string path = files.write("s.toml", kScenario);
  const auto refusal = [](const char* cause) {
    return ThrowsMessage<InputError>(HasSubstr(cause));
  };
  EXPECT_THAT([&] { return Simulation(path, {.runs = 0}); }, refusal("runs"));
  EXPECT_THAT([&] { return Simulation(path, {.jobs = -1}); }, refusal("jobs"));
  EXPECT_THAT([&] { Simulation(path).figure("splitz"); }, refusal("\"splits\""));
  EXPECT_THAT([&] { Simulation(path).figure("splits", "idel"); }, refusal("\"idle\""));
}

TEST(AddedPolicy, MayNotTakeAnothersName) {
  for (const PolicyEntry& entry :
       {PolicyEntry{"managed", "", "", kStepping.configure},
        PolicyEntry{"mine", "SteppingSplitPolicy", "", kStepping.configure},
        PolicyEntry{"mine", "com.example.Mine", "", kStepping.configure},
        PolicyEntry{"mine", "", "", nullptr}})
    EXPECT_THROW(add_policy(entry), InputError);
  EXPECT_TRUE(added_policies().empty());
}

}  // namespace
}  // namespace splitsim
