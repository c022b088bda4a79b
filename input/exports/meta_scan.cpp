// `scan 'hbase:meta'`. On a terminal the shell wraps the row and the cell, each in its own column.
#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "input/exports/format.h"
#include "input/limits.h"

namespace splitsim {
namespace {

// A key may hold "column=" too.
std::size_t start_of_cell(std::string_view line) {
  constexpr std::string_view kLabel = "column=";
  std::size_t at = line.find(kLabel);
  for (; at != std::string_view::npos; at = line.find(kLabel, at + 1)) {
    const std::string_view column = line.substr(at + kLabel.size());
    if (column.starts_with("info:") || column.starts_with("table:") ||
        column.starts_with("rep_barrier:") || column.starts_with("ns:"))
      break;
  }
  return at;
}

std::string_view without_padding(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

class MetaScan final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    const std::size_t at = start_of_cell(line);
    if (at == std::string_view::npos || at == 0 || !trim(line.substr(at - 1, 1)).empty())
      return false;
    end_cell();
    if (!snapshot_) snapshot_ = file().snapshot(SnapshotKind::kMeta);
    const std::size_t indent = line.find_first_not_of(" \t");
    margin_ = std::max<std::size_t>(1, indent);
    row_width_ = at - indent;
    row_ = trim(line.substr(0, at));
    cell_ = line.substr(at);
    piece_start_ = 0;
    cell_line_ = file().line;
    return true;
  }

  void resume(std::string_view line) override {
    if (cell_.empty() || trim(line).empty()) return;
    line.remove_prefix(std::min(margin_, line.find_first_not_of(' ')));
    const std::string_view left = trim(line.substr(0, row_width_));
    if (!row_is_whole()) {
      file().gather(row_, left);
    } else if (!left.empty()) {
      return file().gather(cell_, line);  // wrapped by the terminal, and not by the shell
    }
    const std::string_view right = without_padding(line.substr(std::min(line.size(), row_width_)));
    if (right.empty()) return;
    // A paste may lose or add blanks at the ends of lines, so the column's width restores them.
    cell_.resize(std::max(piece_start_, without_padding(cell_).size()));
    cell_width_ = std::max({cell_width_, cell_.size() - piece_start_, right.size()});
    file().gather(cell_, std::string(piece_start_ + cell_width_ - cell_.size(), ' '));
    piece_start_ = cell_.size();
    file().gather(cell_, right);
  }

  void finish() override {
    end_cell();
    end_row();
    if (snapshot_) file().exports.snapshots.push_back(std::move(*snapshot_));
    snapshot_.reset();
    cell_width_ = 0;
  }

 private:
  bool row_is_whole() const { return row_.ends_with('.') && region_id_in(row_); }

  // Of several versions of a cell, the first is the newest.
  void end_cell() {
    if (cell_.empty()) return;
    const std::string_view column = before(after(cell_, "column="), ",");
    const std::string_view value = trim(after(cell_, "value="));
    if (column == "table:state" && value == "\\x08\\x01")
      file().learn("disabled " + row_, "true", kFromCluster);
    if (column == "table:state" && value == "\\x08\\x00")
      file().learn("disabled " + row_, "false", kFromCluster);
    if (row_ != last_row_) end_row();
    last_row_ = row_;
    if (column == "info:regioninfo" && !region_) read_record(value);
    if (column == "info:server" && server_.address.empty())
      server_.address = parse_server_name(value).value_or(ServerName()).address;
    if (column == "info:serverstartcode" && server_.started == 0)
      server_.started = to_integer(value).value_or(0);
    if (column == "info:sn" && server_.address.empty())
      server_ = parse_server_name(value).value_or(ServerName());
    cell_.clear();
  }

  void read_record(std::string_view record) {
    if (is_system_table(before(row_, ","))) return;
    // The quotes around keys are not escaped within them, so the name shows where the start ends.
    const std::string_view named = after(after(record, "NAME"), "'");
    std::size_t end = named.find(".',");
    while (end != std::string_view::npos && !region_id_in(named.substr(0, end)))
      end = named.find(".',", end + 1);
    auto name = parse_region_name(named.substr(0, end + 1));
    std::string_view keys = name ? after(named.substr(end + 2), "'") : std::string_view();
    if (name) keys.remove_prefix(std::min(keys.size(), print_key(name->start).size()));
    keys = after(after(keys, "ENDKEY"), "'");
    const std::size_t close = keys.rfind('\'');
    auto end_key = parse_key(keys.substr(0, close));
    if (!name || close == std::string_view::npos || !holds(keys.substr(close), "}") || !end_key ||
        end_key->size() > limits::kKeyBytes)
      throw InputError(file().file.at(cell_line_), "this region's record is cut short or damaged");
    const std::string_view flags = keys.substr(close);
    region_ = {.name = std::move(*name),
               .end = std::move(end_key),
               .is_dead = holds(flags, "SPLIT") || holds(flags, "OFFLINE"),
               .line = cell_line_};
  }

  void end_row() {
    if (region_ && snapshot_) {
      region_->server = server_;
      file().add(*snapshot_, std::move(*region_));
    }
    region_.reset();
    server_ = {};
  }

  std::optional<Snapshot> snapshot_;
  std::optional<SeenRegion> region_;
  ServerName server_;
  std::string last_row_;

  std::string row_;
  std::string cell_;
  std::int64_t cell_line_ = 0;
  std::size_t margin_ = 0;
  std::size_t row_width_ = 0;
  std::size_t cell_width_ = 0;
  std::size_t piece_start_ = 0;  // of the last line, in `cell_`
};

}  // namespace

std::unique_ptr<Format> meta_scan_format(ExportFile& file) {
  return std::make_unique<MetaScan>(file);
}

}  // namespace splitsim
