// A scenario as plain data: checked for form and range, but not yet turned into a model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "input/data_specs.h"
#include "input/operation_specs.h"
#include "input/sections/section.h"
#include "input/traces/trace_spec.h"
#include "sim/settings/server_settings.h"

namespace splitsim {

struct PresplitSpec {
  std::string algorithm;
  int regions;
  std::optional<Key> first;
  std::optional<Key> last;
  std::optional<InputFile> keys;  // for quantiles
  bool escaped = false;
  Origin origin;
  int salt = 0;
};

struct TableSpec {
  TableDescriptor descriptor;
  std::vector<Key> split_keys;  // ascending
  std::optional<PresplitSpec> presplit;
  std::vector<RegionSpec> regions;  // in key order, each with a share; empty for a new table
  bool shares_splitter = false;     // with the other tables that have no settings of their own
  std::optional<SplitterSpec> splitter;
  Origin origin;
};

// The product of a base rate, a daily cycle and bursts.
struct RateSpec {
  struct Point {
    Time at;
    double rate;
    bool ramp;  // reached gradually from the point before
  };
  struct Burst {
    Time every;
    Time length;
    Time first;
    double factor;
  };

  std::vector<Point> points;  // ascending; the first is the workload's start
  std::vector<double> daily;  // factors for equal parts of the day, with a mean of 1
  std::optional<Burst> burst;
};

// Where in each existing region a workload's share of the writes goes.
enum class Follow : std::uint8_t { kSpread, kAppend };

struct WorkloadSpec {
  RowShape shape;
  Time start;
  Time stop;
  Origin origin;

  std::optional<TraceSpec> trace;  // or else the rest
  std::optional<Follow> follow;    // or else a template
  std::optional<double> key_size;
  TemplateSpec key;
  RateSpec rate;
  std::int64_t value_size = 0;
};

struct AnalysisSpec {
  Time storm_window;
  int storm_splits;
  Time sample_interval;
  bool reports_all_work;
  std::pair<double, double> volume_range;
};

// The other figures of [hardware] are seconds.
constexpr bool is_rate(std::string_view hardware_key) { return hardware_key.ends_with("_rate"); }

// How far a figure of the hardware may be off.
struct HardwareRange {
  std::string_view name;
  double value;
  double low;
  double high;
  void (*set)(Hardware&, double);
};

// What `tune` tries. It chooses for each list that is empty.
struct TuneSpec {
  std::optional<int> table;
  std::vector<Definition> policies;
  std::vector<std::int64_t> max_sizes;
  std::vector<int> regions;
  std::vector<std::int64_t> thresholds;
  std::vector<int> budgets;
  std::vector<Time> periods;
  std::vector<std::pair<Definition, double>> cost;  // figures and their weights
};

struct AssertionSpec {
  Definition metric;
  int table;  // -1 for the cluster
  std::optional<Definition> min;
  std::optional<Definition> max;
  double quantile;
  Time from = 0;
  Time to = kNever;
  Origin origin;
};

struct Scenario {
  std::string name;  // the file's, without its folder
  Time duration;
  std::uint64_t seed;
  WallClock clock;
  bool has_start_time;

  int servers;
  Jvm jvm;
  Version version;
  std::optional<Time> uptime;
  bool balancer;
  bool normalizer;
  Hardware hardware;
  std::vector<HardwareRange> hardware_ranges;  // one for each figure
  Properties site;

  std::vector<TableSpec> tables;
  std::vector<WorkloadSpec> workloads;
  std::vector<SplitterSpec> splitters;
  std::vector<BulkLoadSpec> loads;  // these two in order of time
  std::vector<ActionSpec> actions;
  AnalysisSpec analysis;
  std::vector<AssertionSpec> assertions;
  TuneSpec tune;

  std::vector<InputFile> files;  // all that it reads
  std::vector<std::string> warnings;
};

// `overrides` are the texts of --set.
Scenario read_scenario(const std::string& path, const std::vector<std::string>& overrides);
Scenario parse_scenario(std::string_view toml, const std::string& path,
                        const std::vector<std::string>& overrides);

// The two steps of read_scenario(), for making several scenarios of one file.
Node read_document(const std::string& path, const std::vector<std::string>& overrides);
Scenario scenario_of(Node document, const std::string& path);

// That of a scenario without [hardware].
Hardware default_hardware();

// Every key that a scenario can have.
std::vector<KeyDeclaration> scenario_keys();

}  // namespace splitsim
