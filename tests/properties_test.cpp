// What holds for any scenario. RC_PARAMS="seed=2 max_success=5000" searches further.

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "sim/base/key.h"
#include "support/files.h"
#include "support/random_scenario.h"
#include "support/simulation.h"

namespace splitsim {
namespace {

[[maybe_unused]] const int kSeeded = setenv("RC_PARAMS", "seed=1 max_success=40", 0);

RunResult run_logged(const std::string& toml) {
  RC_LOG(toml);
  return run_scenario(toml);
}

void assert_regions_tile(const RunResult& run) {
  for (int table = 0; table < std::ssize(run.tables); ++table) {
    std::optional<Key> next = "";
    for (const FinalRegion& region : run.regions) {
      if (region.info->table != table) continue;
      const KeyRange& range = region.info->range;
      RC_ASSERT(next.has_value() && range.start == *next);
      RC_ASSERT(range.end.empty() || range.start < range.end);
      next = range.end.empty() ? std::nullopt : std::optional(range.end);
    }
    RC_ASSERT(!next.has_value());
  }
  RC_ASSERT(figure(run, "regions") == static_cast<double>(run.regions.size()));
}

// Each of the three figures is rounded.
void assert_accounted_for(const RunResult& run, double offered) {
  const double accounted =
      figure(run, "writes") + figure(run, "failed_writes") + figure(run, "waiting_writes");
  RC_ASSERT(std::abs(accounted - offered) <= 1.5);
}

RC_GTEST_PROP(FlowProperty, RegionsTileTheKeySpace, (bool overloaded)) {
  const RunResult run = run_logged(random_scenario(overloaded).toml);
  assert_regions_tile(run);
  for (const Event& split : events_of(run, EventKind::kSplit)) {
    RC_ASSERT(split.related.size() == 2U);
    RC_ASSERT(split.related[0]->range.start == split.region->range.start);
    RC_ASSERT(split.related[0]->range.end == split.related[1]->range.start);
    RC_ASSERT(split.related[1]->range.end == split.region->range.end);
    RC_ASSERT(!split.reason.empty());
  }
}

RC_GTEST_PROP(FlowProperty, StoreBytesAreThoseOfTheRegions, (bool overloaded)) {
  const RunResult run = run_logged(random_scenario(overloaded).toml);
  std::int64_t bytes = 0;
  for (const FinalRegion& region : run.regions) bytes += region.bytes;
  RC_ASSERT(figure(run, "store_bytes") == static_cast<double>(bytes));
}

RC_GTEST_PROP(FlowProperty, EveryWriteIsAcceptedFailedOrWaiting, ()) {
  const RandomScenario scenario = random_scenario(false);
  const RunResult run = run_logged(scenario.toml);
  assert_accounted_for(run, scenario.writes_offered_by(to_seconds(run.duration)));
}

RC_GTEST_PROP(FlowProperty, EveryWriteIsAccountedForUnderOverload, ()) {
  const RandomScenario scenario = random_scenario(true);
  const RunResult run = run_logged(scenario.toml);
  assert_accounted_for(run, scenario.writes_offered_by(to_seconds(run.duration)));
}

// One stream, as a template and as a trace of the same kind of keys.
struct Twins {
  static constexpr int kWrites = 12'000;

  Twins() {
    const KeyGenerator generator = any_of(key_generators());
    const int rate = any_of<int>({20, 10, 50});
    const int size = any_from(8'000, 30'000);
    std::mt19937_64 bits(any_from(0, 1000));
    std::string trace = "time_ms,key\n";
    for (std::int64_t write = 0; write < kWrites; ++write) {
      const std::int64_t time = write * 1000 / rate;
      trace += std::to_string(time) + ",\"";
      for (const char letter : print_key(generator.draw(bits, write, kEpochMilliseconds + time)))
        trace.append(letter == '"' ? 2 : 1, letter);
      trace += "\"\n";
    }
    seconds = kWrites / rate;
    const std::string common = fmt::format("[[workload]]\ntable = 't0'\nvalue_size = {}\n", size);
    flow = common + fmt::format("key = '{}'\nrate = {}\n", generator.key_template, rate);
    replay = common + "escaped = true\ntrace = '" + files.write("writes.csv", trace) + "'\n";
  }

  TestFiles files;
  int seconds;
  std::string flow;
  std::string replay;
};

RC_GTEST_PROP(ReplayProperty, RegionsTileAndEveryRowIsAccountedFor, (bool overloaded)) {
  const Twins twins;
  std::string toml = fmt::format("duration = {}\n", twins.seconds);
  toml += random_cluster(any_from(1, 5), overloaded);
  toml += random_table(0);
  const RunResult run = run_logged(toml + twins.replay);
  RC_PRE(!run.stopped_early);
  assert_regions_tile(run);
  assert_accounted_for(run, Twins::kWrites);
}

RC_GTEST_PROP(OperationsProperty, RegionsTileAndEveryWriteIsAccountedFor, (bool overloaded)) {
  const RandomScenario scenario = random_scenario(overloaded);
  std::string toml = scenario.toml + random_actions(scenario.seconds, scenario.servers);
  toml += fmt::format(
      "[[bulk_load]]\nprepared = 0\nat = {}\ntable = 't0'\nkey = '{}'\nrows = 50000\nvalue_size = "
      "1000\nfile_size = '10MB'\n",
      any_from(0, scenario.seconds), any_of(key_generators()).key_template);
  RC_LOG(toml);
  const RunResult run = run_scenario(toml, busy_master());
  assert_regions_tile(run);
  assert_accounted_for(run, scenario.writes_offered_by(to_seconds(run.duration)));
}

// Distinct rows are replayed and loaded through random operations. At the end a fresh server joins
// and all is flushed and compacted, so the files must hold just the accepted cells.
RC_GTEST_PROP(OperationsProperty, NoAcceptedByteVanishes, ()) {
  constexpr int kRows = 6000;
  constexpr int kSeconds = 120;
  constexpr double kCellBytes = 20 + 16 + 1 + 1 + 10'000;
  std::mt19937_64 bits(any_from(0, 1000));
  std::string trace = "time_ms,key\n";
  for (int row = 0; row < kRows; ++row)
    trace += fmt::format("{},{:016x}\n", row * kSeconds * 1000 / kRows, bits());
  TestFiles files;
  const int servers = any_from(1, 4);
  std::string toml = "duration = '3h'\n" + random_cluster(servers, false) +
                     "[[table]]\nname = 't0'\npresplit = { algorithm = 'hex', regions = 6 }\n";
  toml += "[[workload]]\ntable = 't0'\nvalue_size = 10000\ntrace = '" +
          files.write("writes.csv", trace) + "'\n";
  toml += fmt::format(
      "[[bulk_load]]\nprepared = 0\nat = {}\ntable = 't0'\nkey = '{{hex:16}}'\nrows = "
      "4000\nvalue_size = 10000\n",
      any_from(0, kSeconds));
  toml += random_actions(kSeconds, servers) + R"(
    [[action]]
    at = "10min"
    do = "add_server"
    [[action]]
    at = "2h"
    do = "split_switch"
    on = false
    [[action]]
    at = "2h"
    do = "normalizer_switch"
    on = false
    [[action]]
    at = "2h"
    do = "balancer_switch"
    on = false
    [[action]]
    at = "150min"
    do = "major_compact"
    table = "t0"
  )";
  RC_LOG(toml);
  const RunResult run = run_scenario(toml, busy_master());
  assert_regions_tile(run);
  assert_accounted_for(run, kRows);
  // Beside its cells, a file has 5 KB of its own and about 0.2% in headers, index and filter.
  const double cells = figure(run, "writes") * kCellBytes + figure(run, "bulk_loaded_bytes");
  RC_ASSERT(figure(run, "store_bytes") >= 0.997 * cells);
  RC_ASSERT(figure(run, "store_bytes") <= 1.003 * cells + 5500 * figure(run, "regions"));
}

bool has_references(const RunResult& run) {
  return std::ranges::any_of(run.regions,
                             [](const FinalRegion& region) { return region.references > 0; });
}

// Shares of the larger figure, in runs of some 100 flushes. The two draw different keys, and in so
// short a run chance decides whether a last wave of splits is in, hence the margin for regions.
// Half of the cases agree on regions exactly, and on the bytes within about 1%.
const std::vector<std::pair<std::string, double>> kMargins = {{"writes", 0.01},
                                                              {"flushes", 0.1},
                                                              {"flushed_bytes", 0.08},
                                                              {"store_bytes", 0.15},
                                                              {"regions", 0.4}};

RC_GTEST_PROP(ReplayProperty, AgreesWithFlow, ()) {
  const Twins twins;
  std::string toml = fmt::format(R"(
    duration = {}
    cluster = {{ servers = {}, balancer = false }}
    [hbase]
    "hbase.hregion.memstore.flush.size" = 2097152
    "hbase.hregion.max.filesize" = 30000000
    "hbase.increasing.policy.initial.size" = 5000000
    "hbase.hfile.compaction.discharger.interval" = 5000
    [[table]]
    name = "t0"
  )",
                                 twins.seconds, any_from(1, 5));
  toml += any_text({"policy = 'constant'\n", "policy = 'stepping'\n", "policy = 'increasing'\n"});
  toml += any_text({"", "presplit = { algorithm = 'hex', regions = 4 }\n"});
  toml += fmt::format("families = [{{ name = 'd', versions = {} }}]\n", any_from(1, 3));
  const RunResult flow = run_logged(toml + twins.flow);
  const RunResult replay = run_scenario(toml + twins.replay);
  for (const auto& [name, margin] : kMargins) {
    // A reference counts in full, so a split just before the end doubles its region's bytes.
    if (name == "store_bytes" && (has_references(flow) || has_references(replay))) continue;
    const double in_flow = figure(flow, name);
    const double in_replay = figure(replay, name);
    RC_LOG() << name << ": " << in_flow << " in flow, " << in_replay << " in replay\n";
    RC_ASSERT(std::abs(in_flow - in_replay) <= margin * std::max(in_flow, in_replay));
  }
}

}  // namespace
}  // namespace splitsim
