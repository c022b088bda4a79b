// What the readers of the exports' formats share.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "input/exports/exports.h"
#include "input/text/words.h"
#include "sim/base/text.h"

namespace splitsim {

// The file that is being read, and where.
struct ExportFile {
  const InputFile& file;
  Exports& exports;
  std::int64_t line = 0;
  std::optional<Stamp> taken = std::nullopt;  // from the last stamp above this line

  Origin origin() const { return file.at(line); }
  Snapshot snapshot(SnapshotKind kind) const { return {kind, origin(), taken}; }
  // Passes over replicas, which take no writes of their own and never split.
  void add(Snapshot& snapshot, SeenRegion region) const;
  void report(const Origin& where, std::string_view finding) const;
  void learn(const std::string& name, std::string_view value, int weight) const;
  // Adds to text that is read as a whole, within the limit for such text.
  void gather(std::string& text, std::string_view more) const;
};

// One kind of export. A file may hold several, with prompts and other noise between them.
class Format {
 public:
  explicit Format(ExportFile& file) : file_(file) {}
  virtual ~Format() = default;

  // Takes a line that no other kind has.
  virtual bool claim(std::string_view line) = 0;
  // Gets each line after a claimed one that no kind claims.
  virtual void resume(std::string_view /*line*/) {}
  // At the next kind's line, a prompt, a stamp or the end of the file.
  virtual void finish() {}
  // At a stamp or the end of the file.
  virtual void close() {}

 protected:
  ExportFile& file() const { return file_; }

 private:
  ExportFile& file_;
};

std::unique_ptr<Format> describe_format(ExportFile& file);
std::unique_ptr<Format> hfile_format(ExportFile& file);
std::unique_ptr<Format> json_format(ExportFile& file);
std::unique_ptr<Format> list_regions_format(ExportFile& file);
std::unique_ptr<Format> listing_format(ExportFile& file);
std::unique_ptr<Format> log_format(ExportFile& file);
std::unique_ptr<Format> meta_scan_format(ExportFile& file);
std::unique_ptr<Format> status_format(ExportFile& file);
std::unique_ptr<Format> switches_format(ExportFile& file);
std::unique_ptr<Format> times_format(ExportFile& file);
std::unique_ptr<Format> xml_format(ExportFile& file);

// The weights of facts.
constexpr int kFromClient = 0;
constexpr int kFromLog = 1;
constexpr int kFromCluster = 2;

// The size or count that the text begins with. Empty unless it is from 0 to 2^62.
std::optional<double> leading_amount(std::string_view text);
// Likewise, for a number of files or stores.
std::optional<int> leading_count(std::string_view text);
// A size as Hadoop prints it for people: "1.7 M", "486.71 KB", "12.0m", "33".
std::optional<double> printed_size(std::string_view text);

// Reads the dates of logs and listings, of which there are millions with few distinct days.
class ClockFace {
 public:
  // Such as "2027-01-02" or "27/01/02", and "17:20" or "17:20:12,957". The result is as if in UTC.
  std::optional<Time> read(std::string_view day, std::string_view time_of_day);

 private:
  std::string day_;
  std::optional<Time> midnight_;
};

}  // namespace splitsim
