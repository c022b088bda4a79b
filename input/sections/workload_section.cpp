#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>

#include "input/limits.h"
#include "input/sections/scenario_sections.h"
#include "input/sections/trace_section.h"

namespace splitsim {
namespace {

double writes_per_second(const Value& rate) { return rate.number(0, limits::kWritesPerSecond); }

std::vector<double> read_daily(const Value& daily) {
  constexpr int kPartsOfDay = 96;
  std::vector<double> factors;
  if (daily.is_list()) {
    for (const Value& factor : daily.list())
      factors.push_back(factor.number(0, limits::kWritesPerSecond));
    const double sum = std::accumulate(factors.begin(), factors.end(), 0.0);
    if (sum <= 0 || factors.size() > 1440) daily.reject("expected up to 1440 numbers, not all 0");
    for (double& factor : factors) factor *= static_cast<double>(factors.size()) / sum;
    return factors;
  }
  Section section = daily.section();
  const Time peak =
      section.value("peak", "14:00", "The time of day of the highest rate.").time_of_day();
  const double swing =
      section
          .value("swing", "0.5",
                 "The share by which the peak is above the mean, and the trough below it.")
          .number(0, 1);
  section.finish();
  for (int part = 0; part < kPartsOfDay; ++part) {
    const double days_from_peak = (part + 0.5) / kPartsOfDay - to_seconds(peak) / to_seconds(kDay);
    factors.push_back(1 + swing * std::cos(2 * std::numbers::pi * days_from_peak));
  }
  return factors;
}

RateSpec::Burst read_burst(Section section, const WorkloadSpec& workload) {
  const Value every = section.required("every", "From the start of one burst to the next.");
  const Value length = section.required("length", "How long each lasts.");
  const double factor =
      section.required("factor", "The rate is this many times higher meanwhile.").number(0, 1e6);
  const auto first =
      section.optional("first", "When the first begins. Default: the workload's start.");
  section.finish();
  const RateSpec::Burst burst{every.duration(kBatchPeriod), length.duration(kMillisecond),
                              first ? first->duration() : workload.start, factor};
  if (burst.length > burst.every) length.reject("a burst cannot last longer than `every`");
  if (2 * ((workload.stop - workload.start) / burst.every) > limits::kRateChanges) {
    every.reject(
        fmt::format("a rate may change at most {} times", print_count(limits::kRateChanges)));
  }
  return burst;
}

void add_step(Section section, RateSpec& rate) {
  const Value at = section.required("at", "When the rate changes.");
  const double writes =
      writes_per_second(section.required("rate", "Writes a second from then on."));
  const bool ramp =
      section.value("ramp", "false", "Reach that rate gradually from the step before.").flag();
  section.finish();
  if (at.duration() < rate.points.back().at)
    at.reject("steps must come in order of time, from the workload's start on");
  rate.points.push_back({at.duration(), writes, ramp});
}

RateSpec read_rate_points(const std::optional<Value>& first, const std::optional<Value>& ramp_to,
                          const std::optional<Value>& steps, const WorkloadSpec& workload) {
  RateSpec rate;
  rate.points = {{workload.start, first ? writes_per_second(*first) : 0, false}};
  if (steps && ramp_to) ramp_to->reject("with steps, give a step `ramp = true` instead");
  if (ramp_to) rate.points.push_back({workload.stop, writes_per_second(*ramp_to), true});
  for (const Value& step : steps ? steps->list() : std::vector<Value>())
    add_step(step.section(), rate);
  return rate;
}

TraceSpec read_trace(const Value& file, const TraceKeys& keys, const Scenario& scenario) {
  static_assert(limits::kTables <= limits::kTraceTables);
  const auto has_trace = [](const WorkloadSpec& other) { return other.trace.has_value(); };
  if (std::ranges::count_if(scenario.workloads, has_trace) == limits::kTraces) {
    file.reject(
        fmt::format("a scenario may have at most {} traces; join some with `splitsim convert`",
                    limits::kTraces));
  }
  TraceSpec trace = keys.spec_of(file.file());
  trace.utc_offset = scenario.clock.utc_offset;
  if (scenario.has_start_time) trace.start_time = scenario.clock.epoch_time;
  return trace;
}

RowShape read_shape(const std::optional<Value>& table, Section& section, const Scenario& scenario) {
  RowShape shape{.table = table ? table_named(*table, scenario) : 0};
  const auto& families = scenario.tables[shape.table].descriptor.families;
  if (const auto family = section.optional("family", "Default: the table's first.")) {
    if (!table) family->reject("a family needs its `table`");
    shape.family = family_named(*family, scenario.tables[shape.table].descriptor);
  }
  shape.columns = static_cast<int>(
      section.value("columns", "1", "Cells in each write. Each has a value of the full size.")
          .integer(1, limits::kColumns));
  const double qualifier =
      section.value("qualifier_size", "1", "Bytes of each cell's qualifier.").size(0, kMegabyte);
  shape.column_name_bytes =
      static_cast<std::int64_t>(qualifier) + std::ssize(families[shape.family].name);
  return shape;
}

}  // namespace

RowShape read_row_shape(Section& section, const Scenario& scenario) {
  return read_shape(section.required("table", "The table that it writes to."), section, scenario);
}

WorkloadSpec read_workload(Section& section, const Scenario& scenario, Reading& reading) {
  allow_name(section);
  constexpr std::string_view kTableHelp =
      "The table that it writes to. Only a trace whose rows name their tables can do without.";
  const auto table = section.optional("table", kTableHelp);
  if (!table && !section.given_keys().contains("trace")) section.required("table", kTableHelp);
  WorkloadSpec workload{.shape = read_shape(table, section, scenario), .origin = section.origin()};
  const auto key = section.optional("key", "A key template.");
  const auto follow = section.optional("follow",
                                       "In place of `key`, follow the shares of the table's "
                                       "`regions`: `spread` through each, or `append` at its end.");
  const auto key_size =
      section.optional("key_size", "Bytes of such a workload's keys. Default: 16.");
  const auto rate = section.optional(
      "rate",
      "Writes a second, for a key template; or operations a second, for a trace without times.");
  const auto ramp_to =
      section.optional("ramp_to", "The rate moves evenly to this one, from `start` to `stop`.");
  const auto steps = section.optional("steps", "A list of changes of the rate; see below.");
  const auto daily = section.optional("daily",
                                      "A daily cycle around the rate: a wave as below, or a list "
                                      "of weights for equal parts of the day.");
  const auto burst = section.optional("burst", "Regular bursts; see below.");
  workload.start =
      section.value("start", "0s", "When the writes begin. A trace's times count from here.")
          .duration();
  const auto stop = section.optional("stop", "When they end. Default: the end of the run.");
  const auto trace = section.optional(
      "trace", "In place of `key`: a [trace](traces.md) of writes, or `-` for standard input.");
  const TraceKeys trace_keys(section);
  const PlaybackKeys playback_keys(section);
  const int salt = read_salt(section,
                             "Put one of this many prefixes, by the key's hash, before each key of "
                             "the trace or of a file that the template picks from.");
  section.finish();
  const std::optional<Value>& value_size = trace_keys.value_size;

  workload.stop = stop ? stop->duration() : std::max(workload.start, scenario.duration);
  if (workload.stop < workload.start) stop->reject("the workload would stop before its start");
  if (value_size) workload.value_size = std::llround(value_size->size(0, limits::kValueBytes));

  if (trace) {
    reject_any({&key, &follow, &key_size, &ramp_to, &steps, &daily, &burst},
               "a workload with a trace takes its keys and times from there");
    workload.trace = read_trace(*trace, trace_keys, scenario);
    Playback& playback = workload.trace->playback = playback_keys.read();
    playback.has_table = table.has_value();
    playback.has_family = section.given_keys().contains("family");
    playback.salt = salt;
    if (rate) playback.rate = rate->number(1 / limits::kPlaybackFactor, limits::kWritesPerSecond);
    if (!table && !playback.source_table.empty())
      throw InputError(workload.origin, "trace_table needs the `table` that its rows go to");
    return workload;
  }

  trace_keys.forbid("this is only for a workload with a trace");
  playback_keys.forbid("this is only for a workload with a trace");
  if (salt > 1 && (!key || lower_case(key->text()).find("pick") == std::string::npos)) {
    throw InputError(section.given_keys().at("salt"),
                     fmt::format("salt is for a trace or a template with {{pick:FILE}}; begin "
                                 "another template with {{uniform:{}}}",
                                 salt));
  }
  if (key)
    reject_any({&follow, &key_size}, "a workload with a key template takes its keys from there");
  if (!key && !follow)
    throw InputError(workload.origin,
                     "the workload needs a key template, a trace, or regions to follow");
  if (!rate && !steps)
    throw InputError(workload.origin, "the workload needs a rate, in writes a second");
  if (!value_size) throw InputError(workload.origin, "the workload needs a value_size");
  if (key) workload.key = {key->text(), trace_keys.escaped, reading.folder, key->origin(), salt};
  if (follow) {
    workload.follow =
        follow->word({"spread", "append"}) == "spread" ? Follow::kSpread : Follow::kAppend;
    workload.key_size = key_size ? key_size->size(1, limits::kKeyBytes) : 16;
    if (scenario.tables[workload.shape.table].regions.empty())
      follow->reject("the table has no `regions` to follow");
  }
  workload.rate = read_rate_points(rate, ramp_to, steps, workload);
  if (daily) workload.rate.daily = read_daily(*daily);
  if (burst) workload.rate.burst = read_burst(burst->section(), workload);
  return workload;
}

}  // namespace splitsim
