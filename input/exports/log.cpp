// The log of a Master or a RegionServer, in any layout of date, level and then ": " and message.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "input/exports/export_limits.h"
#include "input/exports/format.h"
#include "input/exports/store_path.h"
#include "input/text/quantity.h"

namespace splitsim {
namespace {

struct LogLine {
  std::string_view day;
  std::string_view time_of_day;
  std::string_view message;
};

// The date may follow a little, such as the file's name that grep puts first.
std::optional<LogLine> parse_log_line(std::string_view line) {
  constexpr std::size_t kLatestDate = 200;
  const std::string_view head = line.substr(0, kLatestDate);
  for (std::size_t colon = head.find(':', 11); colon != std::string_view::npos;
       colon = head.find(':', colon + 1)) {
    if (colon + 7 >= line.size() || line[colon + 3] != ':') continue;
    const char mark = line[colon - 6];
    if ((mark != '-' && mark != '/') || line[colon - 9] != mark) continue;
    const bool has_century = colon >= 13 && line[colon - 12] >= '0' && line[colon - 12] <= '9';
    const std::size_t length = has_century ? 10 : 8;
    std::string_view rest = line.substr(colon - 2);
    const std::string_view time_of_day = take_word(rest);
    const std::string_view message = after(rest, ": ");
    if (message.empty() || holds(line.substr(0, colon), "timestamp=")) return std::nullopt;
    return LogLine{line.substr(colon - 3 - length, length), time_of_day, message};
  }
  return std::nullopt;
}

// A region's name may hold `mark`, but is not followed by one that does.
std::string_view before_last(std::string_view text, std::string_view mark) {
  return text.substr(0, text.rfind(mark));
}

std::optional<RegionId> encoded_after(std::string_view text, std::string_view mark) {
  return region_id_in(after(text, mark).substr(0, kEncodedNameLength));
}

Time milliseconds(std::string_view text) {
  return from_seconds(std::min(leading_amount(text).value_or(0) / 1000, to_seconds(kDay) * 365));
}

class Log final : public Format {
 public:
  using Format::Format;

  bool claim(std::string_view text) override {
    const auto line = parse_log_line(text);
    const auto time = line ? clock_.read(line->day, line->time_of_day) : std::nullopt;
    if (!line || !time) return false;
    now_ = *time;
    log_.first = std::min(log_.first, now_);
    log_.last = std::max(log_.last, now_);
    read_work(line->message);
    read_transition(line->message);
    read_fact(line->message);
    if (log_.events() + flushing_.size() + compacting_.size() > limits::kLoggedEvents) {
      throw InputError(file().origin(), fmt::format("a log may tell of at most {} events",
                                                    print_count(limits::kLoggedEvents)));
    }
    return true;
  }

  void close() override {
    if (log_.events() > 0) file().exports.logs.push_back(std::move(log_));
  }

 private:
  using Store = std::pair<RegionId, std::string>;
  struct Compaction {
    Time began = 0;
    Time slept = 0;
  };

  void read_work(std::string_view message) {
    if (message.starts_with("Added ")) {
      add_flushed_file(message.substr(6));
    } else if (message.starts_with("Finished flush ") ||
               message.starts_with("Finished memstore ")) {
      end_flush(message);
    } else if (message.starts_with("Starting compaction o")) {
      begin_compaction(message.substr(std::min<std::size_t>(23, message.size())));
    } else if (message.starts_with("Completed ")) {
      end_compaction(message);
    } else if (holds(message, "#") && holds(message, " average throughput is ")) {
      const std::string_view name = before_last(before(message, "#compaction#"), " average ");
      const std::string_view store = holds(message, "#compaction#") ? name : before_last(name, "#");
      const auto found = compacting_.find({region_id_in(before_last(store, "#")).value_or(0),
                                           std::string(store.substr(store.rfind('#') + 1))});
      if (found != compacting_.end())
        found->second.slept = milliseconds(after(message, "slept time is "));
    }
  }

  void add_flushed_file(std::string_view text) {
    const auto path = parse_store_path(before(text, ", entries="));
    const auto bytes = printed_size(after(text, "filesize="));
    if (!path || !bytes) return;
    const RegionId region = region_id(path->region);
    LoggedWork& flush = flushing_[region];
    flush.bytes += *bytes;
    flush.files = std::min(flush.files + 1, 1000);
    flush.cells += leading_amount(after(text, ", entries=")).value_or(0);
    if (!log_.tables.contains(region))
      log_.tables[region] = table_name(path->name_space, path->table);
  }

  void end_flush(std::string_view message) {
    const std::string_view subject = before_last(message, " in ");
    const auto region = region_id_in(subject);
    const auto started = flushing_.find(region.value_or(0));
    if (!region || started == flushing_.end()) return;
    LoggedWork flush = flushing_.extract(started).mapped();
    flush.region = *region;
    flush.end = now_;
    flush.took = milliseconds(after(message.substr(subject.size()), " in "));
    // Before 2.0 the size is that on the heap.
    if (message.starts_with("Finished flush "))
      flush.data_bytes = leading_amount(after(message, "/")).value_or(0);
    log_.work.push_back(flush);
  }

  // "[ENCODED/]FAMILY in [region ]NAME"
  void begin_compaction(std::string_view text) {
    const std::string_view store = before(text, " in ");
    if (const auto region = region_id_in(trim(text)); region && store.size() < text.size())
      compacting_[{*region, std::string(store.substr(store.find('/') + 1))}] = {now_};
  }

  void end_compaction(std::string_view message) {
    const std::string_view subject = before_last(after(message, " file(s) in "), " into ");
    const std::string_view store = before(subject, " of ");
    const auto region = region_id_in(subject);
    const auto bytes = printed_size(before(after(message, "(size="), ")"));
    const auto started =
        compacting_.find({region.value_or(0), std::string(store.substr(store.find('/') + 1))});
    if (!region || started == compacting_.end()) return;
    const Compaction compaction = compacting_.extract(started).mapped();
    // The message has whole seconds, which show if the clock was set meanwhile.
    std::string words(before(after(message, ", and took "), " to execute"));
    std::erase(words, ',');
    const Time took = now_ - compaction.began;
    if (!bytes || took < 0 || std::abs(took - parse_duration(words).value_or(took)) > kMinute)
      return;
    log_.work.push_back({false, *region, now_, took, std::min(took, compaction.slept), *bytes, 1});
  }

  void note(std::vector<RegionMoment>& moments, std::optional<RegionId> region) const {
    if (region) moments.push_back({*region, now_});
  }

  std::optional<RegionId> named(std::string_view text) {
    if (const auto name = parse_region_name(text)) log_.created[name->id] = name->created;
    return region_id_in(text);
  }

  void read_transition(std::string_view message) {
    if (message.starts_with("Closed ")) {
      note(log_.closes, region_id_in(trim(message)));
    } else if (message.starts_with("Opened ") || message.starts_with("Onlined ")) {
      note(log_.opens, named(before_last(trim(after(message, " ")), "; next sequenceid")));
    } else if (message.starts_with("pid=") && holds(message, "updating hbase:meta row=")) {
      const auto region = region_id_in(before(message, ", regionState="));
      if (holds(message, "regionState=CLOSED")) note(log_.closes, region);
      if (holds(message, "regionState=OPEN,")) note(log_.opens, region);
    } else if (message.starts_with("Finished pid=") && holds(message, "state=SUCCESS")) {
      read_procedure(message);
    } else if (message.starts_with("Region split, ")) {
      const std::string_view daughters =
          before_last(after(message, "ew regions: "), ". Split took");
      const std::size_t between = daughters.find("., ");
      add_split(region_id_in(before(message, ", new regions: ")),
                named(daughters.substr(0, between + 1)), named(after(daughters, "., ")));
    } else if (message.starts_with("balance hri=") ||
               (message.starts_with("Client=") && holds(message, " move hri="))) {
      note(log_.moves, region_id_in(before(before(message, ", source="), ", src=")));
    } else if (message.starts_with("Regions merged, ")) {
      note(log_.merged_away, region_id_in(before(after(message, "region_b="), ",merged=")));
    } else if (message.starts_with("Loaded HFile ") ||
               message.starts_with("Successfully loaded ")) {
      const auto path = parse_store_path(message.substr(message.rfind(' ') + 1));
      log_.bulk_loads.push_back({path ? region_id(path->region) : 0, now_});
    }
  }

  void read_procedure(std::string_view message) {
    if (holds(message, "; SplitTableRegionProcedure ")) {
      add_split(encoded_after(message, "parent="), encoded_after(message, "daughterA="),
                encoded_after(message, "daughterB="));
    }
    std::string_view merged =
        before(after(after(message, "; MergeTableRegions"), "regions=["), "]");
    for (; holds(merged, ", "); merged = after(merged, ", "))
      note(log_.merged_away, encoded_after(merged, ", "));
  }

  void add_split(std::optional<RegionId> parent, std::optional<RegionId> lower,
                 std::optional<RegionId> upper) {
    if (parent && lower && upper) log_.splits.push_back({*parent, {*lower, *upper}, now_});
  }

  void read_fact(std::string_view message) const {
    const auto learn = [this](const char* name, std::string_view value) {
      if (!value.empty()) file().exports.learn(name, {std::string(trim(value)), kFromLog, now_});
    };
    if (message.starts_with("HBase ") && leading_amount(message.substr(6)))
      learn("version", before(message.substr(6), " "));
    if (!message.starts_with("Client=")) return;
    learn("balancer", after(message, " set balanceSwitch="));
    learn("normalizer", after(message, " set normalizerSwitch="));
  }

  ServerLog log_;
  ClockFace clock_;
  Time now_ = 0;
  std::unordered_map<RegionId, LoggedWork> flushing_;
  std::map<Store, Compaction> compacting_;
};

}  // namespace

std::unique_ptr<Format> log_format(ExportFile& file) { return std::make_unique<Log>(file); }

}  // namespace splitsim
