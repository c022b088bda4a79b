#include "cli/spread/packing.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <set>
#include <sstream>

namespace cereal {

// Results hold views only of fixed words, so those that are read live as long as the program.
template <class Archive>
void save(Archive& archive, const std::string_view& word) {
  archive(std::string(word));
}

template <class Archive>
void load(Archive& archive, std::string_view& word) {
  static std::mutex mutex;
  static std::set<std::string> words;
  std::string text;
  archive(text);
  const std::scoped_lock lock(mutex);
  word = *words.insert(text).first;
}

}  // namespace cereal

namespace splitsim {

// The names only count a struct's members, so this stops compiling when it gains one.
#define MEMBERS(Type, ...)                        \
  template <class Archive>                        \
  void serialize(Archive& archive, Type& value) { \
    auto& [__VA_ARGS__] = value;                  \
    archive(__VA_ARGS__);                         \
  }

// clang-format off
MEMBERS(Checkpoint, a, b)
MEMBERS(DataProfile, a, b)
MEMBERS(DataProfile::Mark, a, b)
MEMBERS(Digest, a, b, c, d)
MEMBERS(Event, a, b, c, d, e, f, g, h, i, j, k, l, m)
MEMBERS(FinalRegion, a, b, c, d, e, f, g, h, i, j, k, l, m)
MEMBERS(FollowedRegion, a, b, c, d, e)
MEMBERS(FollowedRegion::Obstacle, a, b)
MEMBERS(StoreHeading, a, b)
MEMBERS(Hotspot, a, b, c, d, e, f, g, h, i, j, k, l, m)
MEMBERS(HourlyWork, a, b, c, d, e)
MEMBERS(KeyMap, a, b, c, d)
MEMBERS(KeyRange, a, b)
MEMBERS(LoadReport, a, b, c, d, e, f, g, h, i, j, k, l, m)
MEMBERS(Measurement, a, b, c, d)
MEMBERS(Output, a, b)
MEMBERS(Period, a, b)
MEMBERS(Record, a, b, c)
MEMBERS(RegionInfo, a, b, c)
MEMBERS(RunResult, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
MEMBERS(Shard, a, b)
MEMBERS(Standing, a, b, c, d, e)
MEMBERS(Storm, a, b, c, d, e, f, g, h, i, j, k, l)
MEMBERS(StormRules, a, b)
MEMBERS(TableResult, a, b)
MEMBERS(Tally, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
MEMBERS(Thrashing, a, b, c, d, e)
MEMBERS(Timeline, a, b, c, d, e, f, g, h, i, j, k)
MEMBERS(Timing, a, b, c, d, e, f)
// clang-format on

namespace {

template <class Value>
std::string to_bytes(const Value& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive archive(stream);
  archive(value);
  return std::move(stream).str();
}

template <class Value>
Value from_bytes(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  cereal::BinaryInputArchive archive(stream);
  Value value{};
  archive(value);
  return value;
}

}  // namespace

std::string pack(const Digest& digest) { return to_bytes(digest); }
std::string pack(const StoreHeading& heading) { return to_bytes(heading); }
std::string pack(const Record& record) { return to_bytes(record); }
Digest unpack_digest(std::string_view bytes) { return from_bytes<Digest>(bytes); }
StoreHeading unpack_heading(std::string_view bytes) { return from_bytes<StoreHeading>(bytes); }
Record unpack_record(std::string_view bytes) { return from_bytes<Record>(bytes); }

}  // namespace splitsim
