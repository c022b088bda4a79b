// `status 'detailed'`. A server's lines are joined first, as a terminal may wrap them anywhere.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "input/exports/format.h"

namespace splitsim {
namespace {

// Undoes Ruby's String#dump. What is left has HBase's \xHH, or raw bytes before 1.2.
std::string undump(std::string_view text) {
  constexpr std::string_view kLetters = "abtnvfre";
  constexpr std::string_view kControls = "\a\b\t\n\v\f\r\x1B";
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size() || text[i + 1] == 'x') {
      plain += text[i];
      continue;
    }
    const char mark = text[++i];
    const auto octal = to_integer(text.substr(i, 3), 8);
    const auto point = to_integer(text.substr(i + 1, 4), 16);
    if (mark >= '0' && mark <= '3' && octal) {
      plain += fmt::format("\\x{:02X}", *octal);
      i += 2;
    } else if (mark == 'u' && point && *point >= 0 && *point < 0x80) {
      plain += fmt::format("\\x{:02X}", *point);
      i += 4;
    } else {
      const std::size_t control = kLetters.find(mark);
      plain += control == std::string_view::npos ? mark : kControls[control];
    }
  }
  return plain;
}

std::optional<double> megabytes(std::string_view value) {
  const auto amount = leading_amount(value);
  return amount ? std::optional(std::min(0x1p62, *amount * kMegabyte)) : std::nullopt;
}

// The second name of each pair is that of HBase 3.
void read_load(std::string_view load, SeenRegion& region) {
  double last_major = 0;
  for (; !load.empty(); load = after(load, ",")) {
    const std::string_view field = before(load, ",");
    const std::string_view name = trim(before(field, "="));
    const std::string_view value = after(field, "=");
    if (name == "numberOfStores" || name == "storeCount") region.stores = leading_count(value);
    if (name == "numberOfStorefiles" || name == "storeFileCount")
      region.files = leading_count(value);
    if (name == "storefileSizeMB" || name == "storeFileSize") region.bytes = megabytes(value);
    if (name == "storefileUncompressedSizeMB" || name == "uncompressedStoreFileSize")
      region.uncompressed_bytes = megabytes(value);
    if (name == "memstoreSizeMB" || name == "memStoreSize")
      region.memstore_bytes = megabytes(value);
    if (name == "writeRequestsCount" || name == "writeRequestCount")
      region.writes = leading_amount(value);
    if (name == "lastMajorCompactionTimestamp") last_major = leading_amount(value).value_or(0);
  }
  region.bytes_step = kMegabyte;
  // Only a parent's file can be older than the region.
  if (last_major > 0 && last_major / 1000 < to_seconds(region.name.created)) region.references = 1;
}

class Status final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view line) override {
    const std::string_view text = trim(line);
    if (text.starts_with("version ") && leading_amount(text.substr(8)) &&
        !holds(text.substr(8), " ")) {
      finish();
      file().learn("version", text.substr(8), kFromCluster);
    } else if (text.ends_with(" regionsInTransition") && leading_count(text)) {
      finish();
      if (leading_count(text) > 0)
        file().report(file().origin(), "regions were in transition, and may be missing here");
    } else if (text.ends_with(" live servers") && leading_count(text)) {
      finish();
      snapshot_ = file().snapshot(SnapshotKind::kStatus);
      promised_servers_ = static_cast<std::size_t>(leading_count(text).value_or(0));
    } else if (text.ends_with(" dead servers") && leading_count(text)) {
      finish();
    } else {
      return claim_server(text);
    }
    return true;
  }

  void resume(std::string_view line) override {
    if (!server_) return;
    line_starts_.emplace_back(text_.size(), file().line);
    file().gather(text_, line);
  }

  void finish() override {
    end_server();
    if (!snapshot_) return;
    if (snapshot_->servers.size() < promised_servers_) {
      file().report(snapshot_->origin,
                    fmt::format("the status is cut short: it has {} of {} live servers",
                                snapshot_->servers.size(), promised_servers_));
    }
    if (snapshot_->regions.empty())
      file().report(snapshot_->origin, "this status names no region; use status 'detailed'");
    file().exports.snapshots.push_back(std::move(*snapshot_));
    snapshot_.reset();
    promised_servers_ = 0;
  }

 private:
  // Masters and dead servers have such lines too, but no load after them.
  bool claim_server(std::string_view text) {
    constexpr std::size_t kLongest = 300;
    if (text.empty() || text.size() > kLongest || text.back() > '9' || !holds(text, ":"))
      return false;
    const auto server = parse_server_name(text);
    if (!server || server->started == 0 || !is_table_name(server->address) ||

        text.size() - text.rfind(' ') < 11)
      return false;
    end_server();
    server_ = server;
    server_line_ = file().line;
    return true;
  }

  void end_server() {
    if (server_ && holds(text_, "requestsPerSecond=")) read_server(*server_);
    server_.reset();
    text_.clear();
    line_starts_.clear();
  }

  void read_server(const ServerName& server) {
    if (!snapshot_) snapshot_ = {SnapshotKind::kStatus, file().file.at(server_line_), file().taken};
    snapshot_->servers.push_back(server);
    const std::string_view load = before(text_, "\"");
    if (const auto heap = megabytes(after(load, "maxHeapMB=")))
      snapshot_->heap = std::max(*heap, snapshot_->heap.value_or(0));
    int found = 0;
    for (std::size_t open = load.size(); open < text_.size(); ++found)
      open = read_region(open, server, *snapshot_);
    const int promised = leading_count(after(load, "numberOfOnlineRegions=")).value_or(0);
    if (found < promised && found + std::ssize(snapshot_->regions) > 0) {
      file().report(file().file.at(server_line_),
                    fmt::format("the status is cut short: it has {} of the {} regions of {}", found,
                                promised, server.address));
    }
  }

  // From the quote at `open` to the next region's.
  std::size_t read_region(std::size_t open, const ServerName& server, Snapshot& snapshot) {
    const std::string_view text = text_;
    std::size_t close = open + 1;
    while (close < text.size() && text[close] != '"') close += text[close] == '\\' ? 2 : 1;
    close = std::min(close, text.size());
    const std::size_t next = std::min(text.size(), text.find('"', close + 1));
    const std::string_view quoted = text.substr(open + 1, close - open - 1);
    const auto start = std::ranges::upper_bound(line_starts_, open, {},
                                                &std::pair<std::size_t, std::int64_t>::first);
    SeenRegion region{.server = server, .line = std::prev(start)->second};
    if (is_system_table(before(quoted, ","))) return next;
    auto name = parse_region_name(undump(quoted));
    const std::string_view load =
        text.substr(std::min(next, close + 1), next - std::min(next, close + 1));
    // A server's tasks may quote other things.
    if (!name && close < text.size() && !holds(load, "SizeMB=") && !holds(load, "FileSize="))
      return next;
    if (!name) throw InputError(file().file.at(region.line), "this region's name is damaged");
    if (holds(quoted, "\\uFFFD") || holds(quoted, "\\xEF\\xBF\\xBD")) {
      throw InputError(file().file.at(region.line),
                       "this shell has lost the binary keys; use scan 'hbase:meta' in its place");
    }
    region.name = std::move(*name);
    read_load(load, region);
    if (!region.bytes || !region.writes)
      file().report(file().file.at(region.line), "this region's load is cut short");
    file().add(snapshot, std::move(region));
    return next;
  }

  std::optional<Snapshot> snapshot_;
  std::size_t promised_servers_ = 0;
  std::optional<ServerName> server_;
  std::int64_t server_line_ = 0;
  std::string text_;
  std::vector<std::pair<std::size_t, std::int64_t>> line_starts_;  // in `text_`, with their numbers
};

}  // namespace

std::unique_ptr<Format> status_format(ExportFile& file) { return std::make_unique<Status>(file); }

}  // namespace splitsim
