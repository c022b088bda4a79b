#pragma once

// Random scenarios for RapidCheck. Call these functions only inside a property.

#include <fmt/format.h>
#include <rapidcheck.h>

#include <algorithm>
#include <string>
#include <vector>

#include "support/key_generators.h"

namespace splitsim {

// Both ends included.
inline int any_from(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

template <class T>
T any_of(const std::vector<T>& choices) {
  return choices[any_from(0, static_cast<int>(choices.size()) - 1)];
}

inline std::string any_text(const std::vector<std::string>& choices) { return any_of(choices); }

struct RandomScenario {
  struct Load {
    int rate;
    int start;  // seconds
    int stop;
  };

  // Tables are named t0, t1 and so on. More sections may be appended.
  std::string toml;
  int seconds;
  int servers;
  int tables;
  std::vector<Load> loads;

  double writes_offered_by(double time) const {
    double writes = 0;
    for (const Load& load : loads)
      writes += load.rate * (std::clamp<double>(time, load.start, load.stop) - load.start);
    return writes;
  }
};

inline std::string random_cluster(int servers, bool overloaded) {
  std::string toml = fmt::format("[cluster]\nservers = {}\nbalancer = false\n", servers);
  toml += "heap = " + any_text({"'4GB'", overloaded ? "'64MB'" : "'512MB'"}) + "\n";
  toml += "[hardware]\nsplit_time = " + any_text({"1", "0.1", "20"}) + "\n";
  toml += "flush_rate = " + (overloaded ? any_text({"'100KB/s'", "'1MB/s'"}) : "'100MB/s'") + "\n";
  toml += "compaction_rate = " + any_text({"'150MB/s'", "'2MB/s'"}) + "\n";
  toml += "[hbase]\n";
  const auto set = [&toml](const char* name, const std::vector<std::string>& choices) {
    toml += fmt::format("'{}' = {}\n", name, any_text(choices));
  };
  set("hbase.hregion.memstore.flush.size", {"4194304", "1048576", "16777216"});
  set("hbase.hregion.max.filesize", {"33554432", "8388608", "268435456"});
  set("hbase.hstore.blockingStoreFiles", {"16", "5"});
  set("hbase.hfile.compaction.discharger.interval", {"120000", "5000"});
  set("hbase.client.retries.number", {"15", "3", "0"});
  set("hbase.regionserver.regionSplitLimit", {"1000", "12"});
  set("hbase.master.auto.separate.child.regions.after.split.enabled", {"false", "true"});
  return toml;
}

inline std::string random_table(int index) {
  const std::string prefix_policy =
      "policy = 'key_prefix'\nattributes = { 'KeyPrefixRegionSplitPolicy.prefix_length' = 2 }\n";
  std::string toml = fmt::format("[[table]]\nname = 't{}'\n", index);
  toml += any_text({"policy = 'constant'\n", "policy = 'stepping'\n", "policy = 'increasing'\n",
                    "policy = 'busy'\n", "policy = 'disabled'\n", prefix_policy});
  toml += any_text({"", "presplit = { algorithm = 'hex', regions = 6 }\n",
                    "presplit = { algorithm = 'uniform', regions = 20 }\n",
                    "splits = ['00000001', '03|', '5', 'user2']\n"});
  const int versions = any_from(1, 3);
  return toml + fmt::format("families = [{{ name = 'a', versions = {}, ttl = '{}' }}, 'b']\n",
                            versions, any_text({"forever", "90s"}));
}

// A small cluster with small regions, which splits within minutes. An overloaded one cannot flush
// as fast as it is written to.
inline RandomScenario random_scenario(bool overloaded) {
  RandomScenario scenario{
      .seconds = any_from(60, 900), .servers = any_from(1, 5), .tables = any_from(1, 2)};
  scenario.toml = fmt::format("duration = {}\nseed = {}\n", scenario.seconds, any_from(0, 1000));
  scenario.toml += random_cluster(scenario.servers, overloaded);
  for (int table = 0; table < scenario.tables; ++table) scenario.toml += random_table(table);
  for (int left = any_from(1, 3); left > 0; --left) {
    const RandomScenario::Load load{any_from(overloaded ? 500 : 1, 2000), any_from(0, 30),
                                    any_from(40, 2 * scenario.seconds)};
    scenario.loads.push_back(load);
    scenario.toml += fmt::format("[[workload]]\nrate = {}\nstart = {}\nstop = {}\n", load.rate,
                                 load.start, load.stop);
    scenario.toml += fmt::format("table = 't{}'\n", any_from(0, scenario.tables - 1));
    scenario.toml += "family = " + any_text({"'a'", "'b'"}) + "\n";
    scenario.toml += "key = '" + any_of(key_generators()).key_template + "'\n";
    scenario.toml += fmt::format("value_size = {}\n", any_from(overloaded ? 2000 : 0, 4000));
  }
  return scenario;
}

// Actions of every kind on table t0 within the first `seconds`, with the Master's chores on and
// quick.
inline std::string random_actions(int seconds, int servers) {
  std::string toml;
  for (int left = any_from(1, 12); left > 0; --left) {
    const std::string region =
        "table = 't0'\nregion = '" + any_text({"", "00000001", "3", "7", "c", "user3"}) + "'\n";
    const std::string server =
        any_from(0, 1) == 0 ? region : fmt::format("server = {}\n", any_from(0, servers - 1));
    const std::string on = "on = " + any_text({"true", "false"}) + "\n";
    toml += fmt::format("[[action]]\nat = {}\n", any_from(0, 10 * seconds) / 10.0);
    toml += any_text(
        {"do = 'split'\ntable = 't0'\n", "do = 'split'\n" + region,
         "do = 'split'\ntable = 't0'\nkey = '9'\n",
         "do = 'hang_split'\nduration = 40\nstage = " + any_text({"'offline'", "'closing'"}) +
             "\n" + region,
         "do = 'merge'\n" + region, "do = 'merge'\ncount = 3\n" + region,
         "do = 'flush'\ntable = 't0'\n", "do = 'major_compact'\n" + region,
         "do = 'rolling_split'\ntable = 't0'\n",
         "do = 'apply_splits'\ntable = 't0'\nsplits = ['1', '2', '8', 'u']\nevery = 5\n",
         "do = 'alter'\ntable = 't0'\nattributes = { MAX_FILESIZE = '16MB' }\n",
         "do = 'split_switch'\n" + on, "do = 'merge_switch'\n" + on,
         "do = 'balancer_switch'\n" + on, "do = 'add_server'\n",
         "do = 'kill_server'\ndetection = 3\n" + server,
         "do = 'stop_server'\nway = " + any_text({"'plain'", "'graceful'"}) + "\n" + server,
         "do = 'restart_server'\ndown_time = 10\nway = " +
             any_text({"'plain'", "'graceful'", "'kill'"}) + "\n" + server});
  }
  return toml;
}

inline std::vector<std::string> busy_master() {
  return {"cluster.balancer=true",
          "hbase.balancer.period=7000",
          "hbase.normalizer.period=11000",
          "hbase.catalogjanitor.interval=9000",
          "hbase.normalizer.merge.min_region_age.days=0",
          "hbase.table.normalization.enabled=" + any_text({"false", "true"})};
}

}  // namespace splitsim
