#include "input/sections/trace_section.h"

#include <fmt/format.h>

#include <cmath>

#include "input/limits.h"
#include "input/salt.h"

namespace splitsim {
namespace {

std::string text_or_empty(const std::optional<Value>& value) { return value ? value->text() : ""; }

}  // namespace

TraceKeys::TraceKeys(Section& section)
    : value_size(section.optional(
          "value_size",
          "Bytes of each value. A trace needs it only if it has no column of sizes.")),
      escaped(
          section
              .value("escaped", "false",
                     "Keys in the trace, or in files that the template picks from, use `\\xHH`.")
              .flag()),
      time_column_(
          section.optional("time_column", "The trace's column of times, if its name is unusual.")),
      key_column_(section.optional("key_column", "Likewise for keys.")),
      size_column_(section.optional("size_column", "Likewise for value sizes.")),
      date_order_(section.optional("date_order",
                                   "`day_first` or `month_first`, for dates such as 01/02/2027.")),
      ignore_times_(section.optional(
          "ignore_times", "If `true`, the trace's writes come in the file's order, at `rate`.")),
      tsv_columns_(section.optional(
          "tsv_columns", "For ImportTsv's input: its columns, as in `HBASE_ROW_KEY,d:a,d:b`.")),
      tsv_separator_(section.optional("tsv_separator", "What parts them. Default: a tab.")),
      ycsb_(section.optional("ycsb",
                             "For a YCSB workload file: a table of properties, as with its `-p`; "
                             "and `phase`, which is `load`, `run` or `both`.")) {}

TraceSpec TraceKeys::spec_of(InputFile file) const {
  TraceSpec spec{std::move(file), text_or_empty(time_column_), text_or_empty(key_column_),
                 text_or_empty(size_column_)};
  if (value_size) spec.value_size = std::llround(value_size->size(0, limits::kValueBytes));
  spec.escaped = escaped;
  if (date_order_) {
    const bool day_first = date_order_->word({"day_first", "month_first"}) == "day_first";
    spec.date_order = day_first ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  }
  spec.ignores_times = ignore_times_ && ignore_times_->flag();
  set_tsv_layout(tsv_columns_, tsv_separator_, spec);
  if (ycsb_) spec.ycsb = ycsb_->properties();
  return spec;
}

void TraceKeys::forbid(std::string_view cause) const {
  reject_any({&time_column_, &key_column_, &size_column_, &date_order_, &ignore_times_,
              &tsv_columns_, &tsv_separator_, &ycsb_},
             cause);
}

PlaybackKeys::PlaybackKeys(Section& section)
    : origin_(section.origin()),
      source_table_(section.optional(
          "trace_table", "The trace's name for the workload's table. Default: the same.")),
      speed_(section.optional("speed", "Play the trace this many times as fast. Default: 1.")),
      scale_(section.optional("scale",
                              "Each key of the trace stands for this many, written alike: 100 for "
                              "a sample of 1%. Default: 1.")),
      loop_(section.optional("loop", "Play it this many times, or until `stop` if `true`.")),
      loop_period_(section.optional(
          "loop_period",
          "From the start of one pass to the next, in the trace's time. Default: its length.")),
      loop_keys_(section.optional(
          "loop_keys",
          "`same`, so that each pass overwrites the last; or `new`. Default: `same`.")) {}

Playback PlaybackKeys::read() const {
  Playback playback{.source_table = text_or_empty(source_table_), .origin = origin_};
  if (speed_) playback.speed = speed_->number(1 / limits::kPlaybackFactor, limits::kPlaybackFactor);
  if (scale_) playback.scale = scale_->number(1 / limits::kPlaybackFactor, limits::kPlaybackFactor);
  if (!loop_) reject_any({&loop_period_, &loop_keys_}, "this is only for a trace with `loop`");
  if (loop_ && to_number(loop_->text())) {
    playback.passes = loop_->integer(1, 1'000'000'000);
  } else if (loop_ && loop_->flag()) {
    playback.passes = Playback::kEndless;
  }
  if (loop_period_) playback.loop_period = loop_period_->duration(kMillisecond);
  playback.new_keys_each_pass = loop_keys_ && loop_keys_->word({"same", "new"}) == "new";
  return playback;
}

void PlaybackKeys::forbid(std::string_view cause) const {
  reject_any({&source_table_, &speed_, &scale_, &loop_, &loop_period_, &loop_keys_}, cause);
}

void set_tsv_layout(const std::optional<Value>& columns, const std::optional<Value>& separator,
                    TraceSpec& spec) {
  for (const Value& column : columns ? columns->list() : std::vector<Value>())
    spec.tsv_columns += (spec.tsv_columns.empty() ? "" : ",") + column.text();
  if (!separator) return;
  const std::string text = separator->text() == "\\t" ? "\t" : separator->key();
  if (text.size() != 1 || text == "\n") separator->reject("ImportTsv's separator is one byte");
  spec.tsv_separator = text[0];
}

int read_salt(Section& section, std::string_view help) {
  const auto salt = section.optional("salt", help);
  return salt ? static_cast<int>(salt->integer(0, kMostSaltBuckets)) : 0;
}

}  // namespace splitsim
