// `list_regions`. Keys may hold the separator, so a row is read from its region's name outwards.
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "input/exports/format.h"

namespace splitsim {
namespace {

constexpr std::string_view kEveryColumn =
    "SERVER_NAME | REGION_NAME | START_KEY | END_KEY | SIZE | REQ | LOCALITY";

// Where the first region name that a separator follows ends.
std::size_t end_of_name(std::string_view row) {
  for (std::size_t bar = row.find('|'); bar != std::string_view::npos;
       bar = row.find('|', bar + 1)) {
    const std::size_t dot = row.find_last_not_of(" \t|", bar);
    if (dot != std::string_view::npos && row[dot] == '.' && region_id_in(row.substr(0, dot)))
      return dot + 1;
    bar = std::min(row.size(), row.find_first_not_of(" \t|", bar)) - 1;
  }
  return std::string_view::npos;
}

std::string_view take_last_cell(std::string_view& cells) {
  const std::size_t bar = cells.rfind('|');
  const std::string_view cell = cells.substr(bar + 1);
  cells = cells.substr(0, bar == std::string_view::npos ? 0 : bar);
  return trim(cell);
}

class ListRegions final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    if (!holds(line, "|")) return false;
    const std::string_view first = trim(before(without_margin(line), "|"));
    if (first == "SERVER_NAME" || first == "REGION_NAME") {
      finish();
      begin(line);
      in_header_ = true;
      return true;
    }
    if (!holds(first, ",") || !parse_server_name(first)) return false;
    if (!snapshot_) begin(kEveryColumn);
    end_row();
    in_header_ = false;
    resume(line);
    return true;
  }

  void resume(std::string_view line) override {
    const std::string_view text = trim(line);
    if (!snapshot_ || (text.empty() && row_.empty())) return;
    if (text.ends_with(" rows") && to_integer(before(text, " "))) {
      promised_ = leading_count(text).value_or(0);
      return finish();
    }
    if (row_.empty() && !text.empty() && text.find_first_not_of("-|: ") == std::string::npos) {
      in_header_ = false;
    } else if (in_header_) {
      file().gather(header_, line);
    } else {
      if (row_.empty()) row_line_ = file().line;
      file().gather(row_, line);
      if (!has("SERVER_NAME") && text.ends_with('|')) end_row();
    }
  }

  void finish() override {
    if (!snapshot_) return;
    end_row();
    auto& regions = snapshot_->regions;
    // The padding hides the blanks that an end key begins with.
    for (std::size_t i = 0; i + 1 < regions.size(); ++i) {
      const Key& next = regions[i + 1].name.start;
      if (regions[i].end && !next.empty() && trim(print_key(next)) == print_key(*regions[i].end))
        regions[i].end = next;
    }
    if (rows_ < promised_) {
      file().report(snapshot_->origin,
                    fmt::format("the list is cut short: it has {} of {} rows", rows_, promised_));
    }
    file().exports.snapshots.push_back(std::move(*snapshot_));
    snapshot_.reset();
  }

 private:
  static std::string_view without_margin(std::string_view line) {
    return line.substr(std::min(line.size(), line.find_first_not_of(" \t|>#")));
  }

  bool has(std::string_view column) const { return holds(header_, column); }

  void begin(std::string_view header) {
    snapshot_ = file().snapshot(SnapshotKind::kListRegions);
    header_ = header;
    rows_ = promised_ = 0;
  }

  void end_row() {
    const std::string row = std::exchange(row_, "");
    if (row.empty() || !snapshot_) return;
    if (!has("REGION_NAME"))
      throw InputError(snapshot_->origin, "list_regions needs its column REGION_NAME");
    ++rows_;
    std::string_view cells = without_margin(row);
    SeenRegion region{.bytes_step = kMegabyte, .line = row_line_};
    if (has("SERVER_NAME")) {
      region.server = parse_server_name(trim(before(cells, "|"))).value_or(ServerName());
      cells = after(cells, "|");
    }
    if (is_system_table(trim(before(cells, ",")))) return;
    const std::size_t end = end_of_name(cells);
    auto name =
        end == std::string::npos ? std::nullopt : parse_region_name(trim(cells.substr(0, end)));
    if (name) region.name = std::move(*name);
    if (!name || !read_cells(cells.substr(end), region))
      throw InputError(file().file.at(row_line_),
                       "this row of list_regions is cut short or damaged");
    file().add(*snapshot_, std::move(region));
  }

  // Those after the name.
  bool read_cells(std::string_view cells, SeenRegion& region) const {
    const int wanted = static_cast<int>(has("START_KEY")) + static_cast<int>(has("END_KEY")) +
                       static_cast<int>(has("SIZE")) + static_cast<int>(has("REQ")) +
                       static_cast<int>(has("LOCALITY"));
    if (std::ranges::count(cells, '|') <= wanted) return false;
    take_last_cell(cells);
    if (has("LOCALITY")) take_last_cell(cells);
    for (const std::string_view column : {"REQ", "SIZE"}) {
      if (!has(column)) continue;
      const std::string_view cell = take_last_cell(cells);
      const auto amount = leading_amount(cell);
      if (!amount && !cell.empty() && cell != "-1") return false;
      if (amount && column == "REQ") region.writes = amount;
      if (amount && column == "SIZE") region.bytes = std::min(0x1p62, *amount * kMegabyte);
    }
    if (!has("END_KEY")) return true;
    cells = trim(after(cells, "|"));
    if (has("START_KEY")) {
      const auto bars = std::ranges::count(region.name.start, '|');
      for (std::ptrdiff_t bar = 0; bar <= bars; ++bar) cells = after(cells, "|");
    }
    region.end = parse_key(trim(cells));
    return region.end.has_value();
  }

  std::optional<Snapshot> snapshot_;
  std::string header_;
  bool in_header_ = false;
  std::string row_;
  std::int64_t row_line_ = 0;
  int rows_ = 0;
  int promised_ = 0;
};

}  // namespace

std::unique_ptr<Format> list_regions_format(ExportFile& file) {
  return std::make_unique<ListRegions>(file);
}

}  // namespace splitsim
