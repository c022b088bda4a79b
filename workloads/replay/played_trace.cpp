#include "workloads/replay/played_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "input/key_hash.h"
#include "input/salt.h"
#include "input/traces/names.h"
#include "sim/base/random.h"
#include "sim/base/text.h"
#include "sim/settings/server_settings.h"

namespace splitsim {
namespace {

// A scale's fraction is the share of the keys that get one more copy.
std::int64_t copies_of(const TraceRow& row, double scale) {
  const double chance = static_cast<double>(scramble(~row.key_hash) >> 11) * 0x1p-53;
  return static_cast<std::int64_t>(scale + chance);
}

}  // namespace

PlayedTrace::PlayedTrace(const WorkloadSpec& workload, Time end, std::vector<TableNames> tables)
    : spec_(*workload.trace),
      shape_(workload.shape),
      start_(workload.start),
      stop_(workload.stop),
      end_(end),
      copies_rows_(spec_.playback.passes != 1 || spec_.playback.scale != 1 ||
                   spec_.playback.salt > 1),
      destinations_(workload, std::move(tables)),
      sorted_(spec_) {}

void PlayedTrace::begin(const TraceFacts& facts) {
  const Playback& playback = spec_.playback;
  const bool has_times = facts.clock != TraceFacts::Clock::kOrder;
  if (has_times && playback.rate) {
    throw InputError(playback.origin,
                     "the trace has times of its own, so `rate` does not apply; give a `speed`, or "
                     "ignore_times = true");
  }
  speed_ = playback.speed * (has_times ? 1 : playback.rate.value_or(facts.rate));
  if (speed_ == 0)
    throw InputError(
        playback.origin,
        "the trace has no times, so the workload needs a rate, in operations a second");
  origin_ = sorted_->origin();
}

std::unique_ptr<RowBlock> PlayedTrace::read(std::unique_ptr<RowBlock> spent) {
  std::unique_ptr<RowBlock> block = sorted_->next(std::move(spent));
  const TraceFacts& facts = sorted_->facts();
  if (facts.warnings.size() > file_warnings_.size()) file_warnings_ = facts.warnings;
  if (!block) return nullptr;
  if (speed_ == 0) begin(facts);
  if (!destinations_.are_all_alike(facts)) {
    destinations_.assign(*block, facts);
  } else if (shape_.table != 0 || shape_.family != 0) {
    for (TraceRow& row : block->live()) {
      row.table = static_cast<std::uint16_t>(shape_.table);
      row.family = static_cast<std::uint8_t>(shape_.family);
    }
  }
  return block;
}

inline bool PlayedTrace::advance_to(Time trace_time) {
  Time time = trace_time - origin_;
  if (speed_ != 1 || pass_ > 0) {
    const double played =
        (static_cast<double>(time) + static_cast<double>(pass_) * period_) / speed_;
    time = static_cast<Time>(std::clamp(played, 0.0, static_cast<double>(kNever)));
  }
  time += start_;
  if (time >= std::min(stop_, end_)) {
    went_past_stop_ = true;
    return false;
  }
  if (time >= batch_) batch_ = Chore{0, kBatchPeriod}.next_after(time);
  return true;
}

void PlayedTrace::stamp(RowBlock& block) {
  for (TraceRow& row : block.live()) {
    if (!advance_to(row.time)) return block.rows.resize(&row - block.rows.data());
    row.time = batch_;
  }
}

void PlayedTrace::keep_for_later_passes(std::span<const TraceRow> rows) {
  constexpr std::size_t kMostKeptBytes = 16 * kMegabyte;
  if (kept_ && kept_->text.size() + kept_->rows.size() * sizeof(TraceRow) > kMostKeptBytes)
    kept_.reset();
  for (const TraceRow& row : rows) {
    first_time_ = std::min(first_time_, row.time);
    last_time_ = std::max(last_time_, row.time);
    writes_ += row.continues_write ? 0 : 1;
    if (kept_) kept_->add(row);
  }
}

// A pass follows the last after the mean gap between writes, which keeps the rate.
bool PlayedTrace::begin_next_pass() {
  const Playback& playback = spec_.playback;
  if (pass_ + 1 == playback.passes || !gave_rows_) return false;
  // A trace without times counts its operations, and so many make a second.
  const double rate = speed_ / playback.speed;
  const auto length = static_cast<double>(last_time_ - first_time_);
  period_ = playback.loop_period ? static_cast<double>(*playback.loop_period) * rate
            : length > 0         ? length * (1 + 1 / std::max(1.0, writes_ - 1))
                                 : kSecond;
  if (period_ < length) {
    throw InputError(playback.origin, "loop_period is shorter than the trace, which lasts " +
                                          print_duration(from_seconds(length / rate / kSecond)));
  }
  ++pass_;
  return true;
}

bool PlayedTrace::refill() {
  while (pending_.empty()) {
    if (pass_ == 0 || !kept_) source_ = read(std::move(source_));
    if (source_) {
      pending_ = source_->live();
      if (pass_ == 0 && spec_.playback.passes != 1) keep_for_later_passes(pending_);
    } else if (!begin_next_pass()) {
      return false;
    } else if (kept_) {
      pending_ = kept_->rows;
    } else {
      sorted_.emplace(spec_);
    }
  }
  return true;
}

// A copy's key follows that of its row closely, so the sample's spread over the keys is kept.
void PlayedTrace::add_copy(TraceRow row, RowBlock& block) {
  const Playback& playback = spec_.playback;
  const std::int64_t generation =
      copy_ +
      (playback.new_keys_each_pass ? pass_ * (static_cast<std::int64_t>(playback.scale) + 1) : 0);
  row.time = batch_;
  row.is_copy = generation > 0;
  if (row.is_copy || playback.salt > 1) {
    const std::uint64_t identity = row.is_copy ? scramble(row.key_hash + generation) : row.key_hash;
    key_.clear();
    append_salt(key_, identity, playback.salt);
    key_ += row.key();
    for (std::size_t i = 0; row.is_copy && i < kCopySuffixBytes; ++i)
      key_ += "0123456789abcdef"[identity >> 4 * i & 15];
    if (const char* fault = fault_of_key(key_))
      throw InputError(playback.origin, std::string(fault) + ", with their salt and suffix");
    row.set_key(key_);
  }
  block.add(row);
  gave_rows_ = true;
}

std::unique_ptr<RowBlock> PlayedTrace::next(std::unique_ptr<RowBlock> spent) {
  std::unique_ptr<RowBlock> block = std::move(spent);
  if (!copies_rows_) {
    while (!went_past_stop_ && (block = read(std::move(block)))) {
      stamp(*block);
      if (block->live().empty()) continue;
      gave_rows_ = true;
      return block;
    }
    return nullptr;
  }
  if (!block) block = std::make_unique<RowBlock>();
  block->clear();
  while (!block->is_full() && !went_past_stop_ && refill() && advance_to(pending_[0].time)) {
    const std::int64_t copies = copies_of(pending_[0], spec_.playback.scale);
    for (; copy_ < copies && !block->is_full(); ++copy_) add_copy(pending_[0], *block);
    if (copy_ < copies) break;
    copy_ = 0;
    pending_ = pending_.subspan(1);
  }
  return block->rows.empty() ? nullptr : std::move(block);
}

std::vector<std::string> PlayedTrace::warnings() const {
  std::vector<std::string> warnings = file_warnings_;
  std::ranges::move(destinations_.warnings(), std::back_inserter(warnings));
  const std::string& path = spec_.file.shown_as;
  const std::string name = path.substr(path.rfind('/') + 1);
  if (speed_ == 0) {
    warnings.push_back(fmt::format("the trace {} has no rows", name));
  } else if (!gave_rows_ && went_past_stop_) {
    warnings.push_back(fmt::format(
        "no row of the trace {} falls within the run; check its times and start_time", name));
  } else if (!gave_rows_) {
    warnings.push_back(fmt::format(
        "no row of the trace {} was replayed; check the workload's table, trace_table and scale",
        name));
  } else if (went_past_stop_ && stop_ >= end_ && pass_ == 0) {
    warnings.push_back(
        fmt::format("the trace {} goes on after the run ends at {}; the rest was not replayed",
                    name, print_duration(end_)));
  }
  return warnings;
}

}  // namespace splitsim
