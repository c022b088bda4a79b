#include "input/traces/frames.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "input/key_hash.h"
#include "input/limits.h"

namespace splitsim {
namespace {

static_assert(std::endian::native == std::endian::little);

// Each field of a row is stored less the frame's least, in as few bytes as the frame's largest
// needs.
enum Field : std::uint8_t { kStep, kKeySize, kValueSize, kColumn, kPlace, kFields };
using Fields = std::array<std::uint64_t, kFields>;

// So that a step back in time is no negative number.
constexpr std::uint64_t kNoStep = std::uint64_t{1} << 62;
constexpr std::size_t kPadding = 8;  // lets any field be read as eight bytes

struct Header {
  std::uint32_t rows;
  std::uint8_t clock;
  std::array<std::uint8_t, kFields> widths;
  std::array<std::uint16_t, 3> new_names;  // of tables, of families, and warnings
  double rate;
  Time time_before;  // the first row's step is from here
  Fields least;
};
static_assert(sizeof(Header) == 72);

// A key size of 0 stands for the key of the row before.
Fields fields_of(const TraceRow& row, const TraceRow& before) {
  const bool same_key = row.continues_write && row.key() == before.key();
  return {static_cast<std::uint64_t>(row.time - before.time) + kNoStep,
          same_key ? 0U : row.key_size, row.value_size,
          row.column | std::uint64_t{row.qualifier_size} << kColumnBits,
          static_cast<std::uint64_t>(row.kind) | std::uint64_t{row.continues_write} << 2 |
              std::uint64_t{row.family} << 3 | std::uint64_t{row.table} << 11};
}

void set_names(std::uint64_t column, std::uint64_t place, TraceRow& row) {
  row.column = column & ((1U << kColumnBits) - 1);
  row.qualifier_size = static_cast<std::uint16_t>(column >> kColumnBits);
  row.kind = static_cast<CellKind>(place & 3);
  row.continues_write = (place & 4) != 0;
  row.is_copy = false;
  row.family = static_cast<std::uint8_t>(place >> 3);
  row.table = static_cast<std::uint16_t>(place >> 11);
}

std::uint16_t append_new(const std::vector<std::string>& list, std::size_t& known,
                         std::string& bytes) {
  const auto fresh = std::span(list).subspan(std::exchange(known, list.size()));
  for (const std::string& text : fresh) {
    const auto length = static_cast<std::uint16_t>(std::min<std::size_t>(text.size(), 0xFFFF));
    bytes.append(reinterpret_cast<const char*>(&length), sizeof length).append(text, 0, length);
  }
  return static_cast<std::uint16_t>(fresh.size());
}

bool take_new(std::string_view& bytes, std::size_t count, std::size_t most,
              std::vector<std::string>& list) {
  for (; count > 0; --count) {
    std::uint16_t length = 0;
    if (bytes.size() < sizeof length || list.size() > most) return false;
    std::memcpy(&length, bytes.data(), sizeof length);
    if (bytes.size() < sizeof length + length) return false;
    list.emplace_back(bytes.substr(sizeof length, length));
    bytes.remove_prefix(sizeof length + length);
  }
  return true;
}

bool decode_rows(const Header& header, std::string_view bytes, const TraceFacts& facts,
                 std::vector<TraceRow>& rows) {
  std::array<std::size_t, kFields> offsets{};
  Fields masks{};
  std::size_t stride = 0;
  for (std::size_t field = 0; field < kFields; ++field) {
    const std::size_t width = header.widths[field];
    if (width > 8) return false;
    masks[field] = width == 0 ? 0 : ~std::uint64_t{0} >> (64 - 8 * width);
    offsets[field] = std::exchange(stride, stride + width);
  }
  if (header.rows > bytes.size() || bytes.size() < header.rows * stride + kPadding) return false;
  const char* record = bytes.data();
  const Fields least = header.least;
  const auto read = [&](Field field) {
    std::uint64_t word = 0;
    std::memcpy(&word, record + offsets[field], sizeof word);
    return (word & masks[field]) + least[field];
  };
  std::string_view keys = bytes.substr(header.rows * stride + kPadding);
  auto time = static_cast<std::uint64_t>(header.time_before);
  std::string_view key;
  const bool names_vary = header.widths[kColumn] + header.widths[kPlace] > 0;
  const std::size_t tables = facts.tables.size();
  const std::size_t families = facts.families.size();
  rows.resize(header.rows);
  for (TraceRow& row : rows) {
    set_names(names_vary ? read(kColumn) : least[kColumn],
              names_vary ? read(kPlace) : least[kPlace], row);
    if (row.table >= tables || row.family >= families) return false;
    time += read(kStep) - kNoStep;
    const std::uint64_t key_size = read(kKeySize);
    const std::uint64_t value_size = read(kValueSize);
    if (key_size > std::min(keys.size(), limits::kKeyBytes) || value_size > limits::kValueBytes ||
        time + kNever > 2 * kNever)
      return false;
    if (key_size > 0) key = {keys.data(), key_size};
    if (key.empty()) return false;
    keys.remove_prefix(key_size);
    row.time = static_cast<Time>(time);
    row.key_hash = hash_key(key);
    row.key_data = key.data();
    row.key_size = static_cast<std::uint16_t>(key.size());
    row.value_size = static_cast<std::uint32_t>(value_size);
    record += stride;
  }
  return keys.empty();
}

}  // namespace

std::string_view FrameEncoder::encode(const TraceBlock& block, const TraceFacts& facts) {
  const std::vector<TraceRow>& rows = block.rows;
  Header header{.rows = static_cast<std::uint32_t>(rows.size()),
                .clock = static_cast<std::uint8_t>(facts.clock),
                .rate = facts.rate,
                .time_before = rows.empty() ? 0 : rows[0].time};
  const TraceRow start{.time = header.time_before};
  const auto fields_at = [&](std::size_t i) {
    return fields_of(rows[i], i > 0 ? rows[i - 1] : start);
  };
  Fields most{};
  header.least.fill(rows.empty() ? 0 : ~std::uint64_t{0});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Fields fields = fields_at(i);
    for (std::size_t field = 0; field < kFields; ++field) {
      header.least[field] = std::min(header.least[field], fields[field]);
      most[field] = std::max(most[field], fields[field]);
    }
  }
  std::size_t stride = 0;
  for (std::size_t field = 0; field < kFields; ++field)
    stride += header.widths[field] = (std::bit_width(most[field] - header.least[field]) + 7) / 8;

  bytes_.resize(sizeof header);
  header.new_names = {append_new(facts.tables, tables_, bytes_),
                      append_new(facts.families, families_, bytes_),
                      append_new(facts.warnings, warnings_, bytes_)};
  std::memcpy(bytes_.data(), &header, sizeof header);
  std::size_t at = bytes_.size();
  bytes_.resize(at + rows.size() * stride + kPadding);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Fields fields = fields_at(i);
    for (std::size_t field = 0; field < kFields; at += header.widths[field++]) {
      const std::uint64_t word = fields[field] - header.least[field];
      std::memcpy(&bytes_[at], &word, sizeof word);
    }
    bytes_.append(rows[i].key_data, fields[kKeySize]);
  }
  return bytes_;
}

bool decode_frame(TraceBlock& block, TraceFacts& facts) {
  constexpr std::size_t kMostWarnings = 1000;
  std::string_view bytes(block.text.data(), block.text.size());
  Header header{};
  if (bytes.size() < sizeof header) return false;
  std::memcpy(&header, bytes.data(), sizeof header);
  bytes.remove_prefix(sizeof header);
  if (header.clock > static_cast<std::uint8_t>(TraceFacts::Clock::kOrder) ||
      !(header.rate >= 0 && header.rate <= limits::kWritesPerSecond))
    return false;
  facts.clock = static_cast<TraceFacts::Clock>(header.clock);
  facts.rate = header.rate;
  return take_new(bytes, header.new_names[0], limits::kTraceTables, facts.tables) &&
         take_new(bytes, header.new_names[1], limits::kTraceFamilies, facts.families) &&
         take_new(bytes, header.new_names[2], kMostWarnings, facts.warnings) &&
         decode_rows(header, bytes, facts, block.rows);
}

}  // namespace splitsim
