// YCSB's ways to number, name and choose its records.
#pragma once

#include <cstdint>
#include <functional>

#include "input/traces/ycsb_properties.h"
#include "sim/base/random.h"

namespace splitsim {

// FNV-1a over a number's eight bytes, without its sign.
std::uint64_t ycsb_hash(std::uint64_t number);

// The records that a client loads, of those that the table has when its run begins.
struct YcsbRecords {
  std::int64_t first;
  std::int64_t count;
  std::int64_t total;
  std::int64_t expected_inserts;
};

// Draws the number of a record to update. `latest` is the highest so far.
using RecordChooser = std::function<std::int64_t(Random&, std::int64_t latest)>;
RecordChooser make_record_chooser(const YcsbProperties& properties, const YcsbRecords& records);

using LengthChooser = std::function<std::int64_t(Random&)>;
LengthChooser make_length_chooser(const YcsbProperties& properties);

}  // namespace splitsim
