// Hands each line of a file to the format that it belongs to.
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "input/exports/format.h"
#include "input/text/line_reader.h"

namespace splitsim {
namespace {

// "hbase(main):001:0> ", "hbase:001:0> " or "hbase> ", which a command or its output may follow.
bool take_prompt(std::string_view& line) {
  const std::string_view text = trim(line);
  if (!text.starts_with("hbase")) return false;
  const std::size_t end = text.find_first_not_of("(main):0123456789", 5);
  if (end == std::string_view::npos || (text[end] != '>' && text[end] != '*')) return false;
  line = text.substr(end + 1);
  return true;
}

// What the shell prints after a command's output, or what a paste puts there.
bool ends_output(std::string_view line) {
  const std::string_view text = trim(line);
  return (text.starts_with("Took ") && holds(text, " seconds")) || text.starts_with("```") ||
         (!text.empty() && text[0] >= '0' && text[0] <= '9' &&
          after(text, " ").starts_with("row(s)"));
}

// "# taken TIME", or a line as `date` prints it.
std::optional<Stamp> stamp_in(std::string_view line, const ExportFile& file) {
  constexpr std::size_t kLongest = 64;
  std::string_view text = trim(line);
  if (text.size() > kLongest) return std::nullopt;
  if (text.starts_with('#')) text = trim(text.substr(1));
  if (!text.starts_with("taken ")) return holds(text, ":") ? parse_stamp(text) : std::nullopt;
  const auto stamp = parse_stamp(text.substr(6));
  if (!stamp)
    throw InputError(file.origin(), "expected a time such as 2027-03-01T14:00:00+01:00 here");
  return stamp;
}

// Web pages and chats put these in. Keys are safe, as exports print them in ASCII.
std::string_view with_plain_blanks(std::span<char> block) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  const std::string_view text(block.data(), block.size());
  std::size_t length = std::min(text.size(), text.find(kNoBreakSpace));
  for (std::size_t i = length; i < text.size(); ++i) {
    const bool is_blank = text.substr(i).starts_with(kNoBreakSpace);
    block[length++] = is_blank ? ' ' : text[i];
    if (is_blank) ++i;
  }
  return text.substr(0, length);
}

class Dispatcher {
 public:
  explicit Dispatcher(ExportFile& file) : file_(file), log_(log_format(file)) {
    for (const auto make :
         {listing_format, meta_scan_format, status_format, list_regions_format, describe_format,
          hfile_format, json_format, xml_format, times_format, switches_format})
      formats_.push_back(make(file));
  }

  void read(std::string_view line) {
    if (take_prompt(line)) hand_over(nullptr);
    if (current_ != nullptr && current_->claim(line)) return;
    // Tools print their own log amid their output.
    if (log_->claim(line)) {
      has_log_lines_ = true;
      return;
    }
    for (const auto& format : formats_) {
      if (format.get() == current_ || !format->claim(line)) continue;
      has_export_ = true;
      return hand_over(format.get());
    }
    read_unclaimed(line);
  }

  void end() {
    close_all();
    const std::size_t logs = file_.exports.logs.size();
    log_->close();
    if (has_export_ || file_.exports.logs.size() > logs) return;
    file_.report(file_.file.at(0),
                 has_log_lines_
                     ? "passed over: this log tells of no flush, compaction, split or move"
                     : "passed over: this is none of the exports that can be imported");
  }

 private:
  void read_unclaimed(std::string_view line) {
    if (ends_output(line)) return hand_over(nullptr);
    if (const auto stamp = stamp_in(line, file_)) {
      close_all();
      file_.taken = stamp;
    } else if (current_ != nullptr) {
      current_->resume(line);
    } else if (line.starts_with("Version ") && holds(line, ", r")) {
      file_.learn("version", before(after(line, " "), ","), kFromClient);
    }
  }

  void hand_over(Format* next) {
    if (current_ != nullptr) current_->finish();
    current_ = next;
  }

  void close_all() {
    hand_over(nullptr);
    for (const auto& format : formats_) format->close();
  }

  ExportFile& file_;
  std::unique_ptr<Format> log_;
  std::vector<std::unique_ptr<Format>> formats_;
  Format* current_ = nullptr;
  bool has_export_ = false;
  bool has_log_lines_ = false;
};

}  // namespace

void read_export(const InputFile& file, Exports& exports) {
  ExportFile reading{file, exports};
  Dispatcher dispatcher(reading);
  LineReader lines(file);
  std::vector<char> storage;
  for (auto block = lines.read_block(storage, 0); !block.empty();
       block = lines.read_block(storage, reading.line)) {
    for (std::string_view text = with_plain_blanks(block); !text.empty();) {
      ++reading.line;
      dispatcher.read(take_line(text));
    }
  }
  dispatcher.end();
}

}  // namespace splitsim
