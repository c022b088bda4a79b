#include <utility>

#include "input/sections/scenario_sections.h"

namespace splitsim {
namespace {

struct HardwareKey {
  std::string_view name;
  std::string_view default_value;
  std::string_view help;
  void (*set)(Hardware&, double);
  bool is_varied = false;  // from half to twice, unless it has a range

  double read(const Value& value) const {
    return is_rate(name) ? value.byte_rate() : to_seconds(value.duration());
  }
};

template <double Hardware::*Member>
void set_rate(Hardware& hardware, double rate) {
  hardware.*Member = rate;
}

template <Time Hardware::*Member>
void set_time(Hardware& hardware, double seconds) {
  hardware.*Member = from_seconds(seconds);
}

const std::vector<HardwareKey> kKeys = {
    {"flush_rate", "100MB/s", "File bytes that one flush writes.", set_rate<&Hardware::flush_rate>,
     true},
    {"flush_overhead", "20ms", "Added for each file that a flush writes.",
     set_time<&Hardware::flush_overhead>},
    {"compaction_rate", "150MB/s",
     "File bytes that one compaction writes, before HBase's throttle.",
     set_rate<&Hardware::compaction_rate>, true},
    {"compaction_overhead", "20ms", "Added for each compaction.",
     set_time<&Hardware::compaction_overhead>},
    {"disk_rate", "400MB/s", "A server's flushes and compactions together.",
     set_rate<&Hardware::disk_rate>, true},
    {"split_time", "1s", "From the end of the parent's last flush to the daughters' open.",
     set_time<&Hardware::split_time>, true},
    {"move_time", "500ms", "Likewise for a move.", set_time<&Hardware::move_time>},
    {"load_time", "1s", "The bulk loader's start-up.", set_time<&Hardware::load_time>},
};

}  // namespace

void read_hardware(Section section, Scenario& scenario) {
  std::vector<double> values;
  for (const HardwareKey& key : kKeys)
    key.set(scenario.hardware,
            values.emplace_back(key.read(section.value(key.name, key.default_value, key.help))));
  const auto given = section.optional(
      "range",
      "A table with `[low, high]` for any key above, which `compare --sensitivity` tries. Default: "
      "half to twice, for the three rates and `split_time`.");
  section.finish();

  Section ranges = given ? given->section() : section.section("range");
  for (std::size_t i = 0; i < kKeys.size(); ++i) {
    const HardwareKey& key = kKeys[i];
    const auto range = ranges.take(key.name);
    const double factor = key.is_varied ? 2 : 1;
    const auto [low, high] =
        range ? read_range(*range, [&key](const Value& end) { return key.read(end); })
              : std::pair(values[i] / factor, values[i] * factor);
    scenario.hardware_ranges.push_back({key.name, values[i], low, high, key.set});
  }
  ranges.finish();
}

Hardware default_hardware() {
  Reading reading;
  Scenario scenario{};
  read_hardware({Node(), "hardware", reading}, scenario);
  return scenario.hardware;
}

}  // namespace splitsim
