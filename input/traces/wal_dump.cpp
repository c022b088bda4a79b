// The output of `hbase wal -j`: JSON entries amid other lines. Only cells have a time, which is
// their timestamp, and releases before 2.4 do not say which cells are delete markers.
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "input/limits.h"
#include "input/text/words.h"
#include "input/traces/formats.h"
#include "input/traces/json_records.h"
#include "input/traces/names.h"
#include "sim/base/key.h"

namespace splitsim {
namespace {

constexpr std::string_view kFileHeader = "Cell Codec Class:";

struct Cell {
  std::string_view row;
  std::string_view family;
  std::string_view qualifier;
  std::string_view type;
  std::string_view timestamp;
  std::string_view vlen;

  void take(const JsonField& field) {
    if (field.name == "row") row = field.text;
    if (field.name == "family") family = field.text;
    if (field.name == "qualifier") qualifier = field.text;
    if (field.name == "type") type = field.text;
    if (field.name == "timestamp") timestamp = field.text;
    if (field.name == "vlen") vlen = field.text;
  }
};

class WalDump final : public TraceReader {
 public:
  explicit WalDump(TraceInput& input)
      : spec_(input.spec), records_(spec_.file, std::move(input.bytes), true), names_(facts_) {
    facts_.clock = TraceFacts::Clock::kDates;
  }

  bool read_block(TraceBlock& block) override {
    block.clear();
    while (!block.is_full() && records_.next()) add_entry(block);
    return !block.rows.empty();
  }

 private:
  [[noreturn]] void reject(const std::string& cause) const {
    throw InputError(records_.origin(), cause);
  }

  void warn_once(bool& warned, const std::string& cause) {
    if (!std::exchange(warned, true))
      facts_.warnings.push_back(records_.origin().short_text() + ": " + cause);
  }

  // Fills `cells_`, and gives the table's name.
  std::string_view read_entry() {
    std::string_view table;
    int object = 0;
    cells_.clear();
    for (const JsonField& field : records_.fields()) {
      if (field.member == "table" && (field.depth == 1 || field.name == "nameAsString"))
        table = field.text;
      if (field.member != "actions" || field.depth != 3) continue;
      if (std::exchange(object, field.object) != field.object) cells_.emplace_back();
      cells_.back().take(field);
    }
    // Flushes, compactions and the opening of regions are logged as cells of this family.
    std::erase_if(cells_, [](const Cell& cell) { return cell.family == "METAFAMILY"; });
    return table;
  }

  void add_entry(TraceBlock& block) {
    begins_file_ |= records_.text_before().find(kFileHeader) != std::string_view::npos;
    const std::string_view table = read_entry();
    if (cells_.empty() || table.starts_with("hbase:")) return;
    const TraceRow shared{.time = spec_.ignores_times ? 0 : time_of_entry(),
                          .table = names_.table(table, [this] { return records_.origin(); })};
    begins_file_ = false;
    const Cell* previous = nullptr;
    for (const Cell& cell : cells_) {
      const Key key = unescape(cell.row);
      if (const char* fault = fault_of_key(key)) reject(fault);
      const std::int64_t size = to_integer(cell.vlen).value_or(spec_.value_size.value_or(-1));
      if (size < 0 || size > limits::kValueBytes)
        reject("expected each cell's vlen, from 0 to 2 GB; or give the workload a value_size");
      TraceRow row = shared;
      row.set_key(key);
      row.value_size = static_cast<std::uint32_t>(size);
      row.family = names_.family(unescape(cell.family));
      row.kind = kind_of(cell);
      if (row.kind != CellKind::kDeleteFamily) row.set_qualifier(unescape(cell.qualifier));
      row.continues_write = previous != nullptr && previous->row == cell.row;
      block.add(row);
      previous = &cell;
    }
  }

  Key unescape(std::string_view text) const {
    auto bytes = parse_key(text);
    if (!bytes) reject(in_quotes(text) + " ends inside a \\xHH escape");
    return std::move(*bytes);
  }

  CellKind kind_of(const Cell& cell) {
    if (cell.type == "Put") return CellKind::kPut;
    if (cell.type == "Delete" || cell.type == "DeleteColumn") return CellKind::kDeleteColumn;
    if (cell.type.starts_with("DeleteFamily")) return CellKind::kDeleteFamily;
    if (!cell.type.empty()) reject("HBase has no cell of the type " + in_quotes(cell.type));
    if (cell.vlen != "0") return CellKind::kPut;
    warn_once(warned_of_types_,
              "this release does not print which cells are deletes, so empty cells without a "
              "qualifier count as deletes of their family, and other empty cells as puts");
    return cell.qualifier.empty() ? CellKind::kDeleteFamily : CellKind::kPut;
  }

  // A marker for one version bears that version's timestamp, and clients may set any.
  Time time_of_entry() {
    constexpr std::int64_t kEarliest = 1'000'000'000'000;  // 2001
    constexpr std::int64_t kLatest = 10 * kEarliest;
    Time time = -kNever;
    bool dates_itself = false;
    for (const Cell& cell : cells_) {
      const std::int64_t stamp = to_integer(cell.timestamp).value_or(0);
      if (stamp >= kEarliest && stamp < kLatest) time = std::max(time, stamp * kMillisecond);
      dates_itself |= cell.type != "Delete" && cell.type != "DeleteFamilyVersion";
    }
    if (latest_ == -kNever && time == -kNever) {
      reject("the timestamp " + in_quotes(cells_[0].timestamp) +
             " is no time in milliseconds; give the workload ignore_times = true and a rate");
    }
    if (time >= latest_ - kLongestDisorder) {
      latest_ = std::max(latest_, time);
      return time;
    }
    if (begins_file_ && dates_itself) {
      reject(
          "this log begins before the one above it ends; dump each server's logs to a file of "
          "their own, and join those with `splitsim convert`");
    }
    if (dates_itself) {
      warn_once(warned_of_times_,
                "entries such as this one have timestamps well before earlier ones, and were sent "
                "with those; if clients set them, give ignore_times = true and a rate");
    }
    return latest_;
  }

  TraceSpec spec_;
  JsonRecords records_;
  TraceNames names_;
  std::vector<Cell> cells_;
  Time latest_ = -kNever;
  bool begins_file_ = false;
  bool warned_of_types_ = false;
  bool warned_of_times_ = false;
};

}  // namespace

std::unique_ptr<TraceReader> open_wal_dump(TraceInput& input) {
  const auto has = [&input](std::string_view text) { return holds(input.head, text); };
  if (input.head.starts_with("PWAL") || (has("Sequence=") && has(", region=") && has("row=")))
    throw InputError(input.spec.file.at(0), "print this write-ahead log with `hbase wal -j`");
  const bool has_entry = has("\"actions\"") && has("\"qualifier\"") && has("\"row\"") &&
                         (has("\"vlen\"") || has("\"sequence\""));
  if (!has_entry && !has(kFileHeader)) return nullptr;
  return std::make_unique<WalDump>(input);
}

}  // namespace splitsim
