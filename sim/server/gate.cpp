#include "sim/server/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/text.h"
#include "sim/server/region_server.h"

namespace splitsim {

Time Gate::send_time() const { return std::min(held_after_, server_.now()); }

Channel& Gate::channel_for(const Stream& stream, Tally& tally) {
  const auto found = std::ranges::find(channels_, &stream, &Channel::stream);
  Channel& channel =
      found != channels_.end() ? *found : channels_.emplace_back(Channel{&stream, &tally});
  update(channel);
  return channel;
}

void Gate::update(Channel& channel) {
  const Time time = send_time();
  if (channel.updated == time) return;
  const double sent = channel.stream->sent_by(time);
  const double accepted = channel.accepting_share * (sent - channel.sent);
  // Kahan's summation: a month of small additions would otherwise miscount by a write or two.
  const double before = channel.tally->writes;
  channel.tally->writes += accepted - channel.overcounted;
  channel.overcounted = (channel.tally->writes - before) - (accepted - channel.overcounted);
  channel.unsettled += accepted;
  logged_bytes_ += channel.wal_weight * (sent - channel.sent);
  channel.sent = sent;
  channel.updated = time;
}

void Gate::update_all() {
  for (Channel& channel : channels_) update(channel);
}

double Gate::heap_bytes() {
  double bytes = settled_heap_bytes_;
  for (Channel& channel : channels_) {
    update(channel);
    bytes += channel.unsettled * channel.stream->load().heap_bytes;
  }
  return bytes;
}

double Gate::logged_bytes() {
  update_all();
  return logged_bytes_;
}

bool Gate::overrun() const {
  return settled_heap_bytes_ >= server_.settings().flusher.high_mark + kLargestBatchBytes;
}

template <class Weight>
Time Gate::time_to_add(double amount, Weight weight) {
  constexpr double kRoundingResidue = 1e-14;
  if (amount <= 0) return send_time();
  terms_.clear();
  for (const Channel& channel : channels_) {
    if (channel.accepting_share > kRoundingResidue)
      terms_.push_back({channel.stream, weight(channel), channel.sent});
  }
  return std::max(send_time() + 1, time_to_grow(terms_, amount + 1));
}

Time Gate::time_of_heap(double level) {
  return time_to_add(level - heap_bytes(), [](const Channel& channel) {
    return channel.accepting_share * channel.stream->load().heap_bytes;
  });
}

bool Gate::heap_stays_below(double level, Time until) {
  double bytes = heap_bytes();
  for (const Channel& channel : channels_) {
    bytes += channel.accepting_share * channel.stream->load().heap_bytes *
             (channel.stream->pace().writes_by(until) - channel.sent);
  }
  return bytes < level;
}

void Gate::plan() {
  if (holding()) return;
  const FlusherSettings& limits = server_.settings().flusher;
  watched_heap_bytes_ = server_.flusher().under_pressure() ? limits.high_mark : limits.low_mark;
  watched_logged_bytes_ = server_.wal().next_roll_bytes();
  Time next = time_to_add(watched_logged_bytes_ - logged_bytes(),
                          [](const Channel& channel) { return channel.wal_weight; });
  if (!heap_stays_below(watched_heap_bytes_, next))
    next = std::min(next, time_of_heap(watched_heap_bytes_));
  server_.set_alarm(Alarm::kLevels, next);
}

void Gate::check_levels() {
  if (!holding() && heap_bytes() >= server_.settings().flusher.high_mark) hold();
  server_.wal().roll_if_full();
  server_.flusher().dispatch_for_pressure();
  // No flush will end the hold if the bytes that caused it were only expected, and never came.
  while (holding() && server_.flusher().idle()) {
    for (Region* region : server_.regions()) server_.intake().settle(*region);
    if (heap_bytes() >= server_.settings().flusher.high_mark) break;
    release();
    server_.flusher().dispatch_for_pressure();
  }
  plan();
}

void Gate::flush_ended() {
  if (holding()) release();
  check_levels();
}

void Gate::hold() {
  held_after_ = server_.now();
  server_.set_alarm(Alarm::kLevels, kNever);
  server_.set_alarm(Alarm::kFill, kNever);
  if (stall_.ongoing("server_memstore", held_after_ - kStallGap) != nullptr) return;
  Event& event = stall_.begin(server_.journal(), server_.event(EventKind::kStall));
  event.cause = "server_memstore";
  event.reason = fmt::format(
      "the server held all writes: its memstores reached {} "
      "(hbase.regionserver.global.memstore.size) "
      "faster than it could flush its {}",
      print_bytes(server_.settings().flusher.high_mark),
      counted(static_cast<double>(server_.regions().size()), "region"));
}

// Lets the held writes in, oldest first, until none is left or the memstores are full again.
void Gate::release() {
  const double high_mark = server_.settings().flusher.high_mark;
  drop_overdue();
  while (heap_bytes() < high_mark) {
    server_.intake().review_due_regions();
    if (held_after_ == server_.now()) {
      held_after_ = kNever;
      server_.intake().set_fill_alarm();
      return;
    }
    admit_until(std::min({server_.now(), time_of_heap(high_mark), server_.intake().next_fill()}));
  }
  server_.intake().review_due_regions();
}

void Gate::admit_until(Time time) {
  const ClientSettings& client = server_.settings().client;
  const Time last_refused = std::clamp(server_.now() - client.longest_hold, held_after_, time);
  for (Channel& channel : channels_) {
    update(channel);
    const Stream& stream = *channel.stream;
    channel.tally->delayed_writes +=
        channel.accepting_share * (stream.sent_by(last_refused) - channel.sent);
    stall_.current()->count += channel.accepting_share * (stream.sent_by(time) - channel.sent);
  }
  stall_.current()->time = server_.now();
  held_after_ = time;
}

// Ascending keys may enter or leave a region among the dropped writes. This counts what the
// channels' shares will miss, and gives the regions concerned.
std::vector<Region*> Gate::drop_across_changes_of_share(Time oldest_alive) {
  std::vector<Region*> changing;
  if (server_.intake().next_fill() > oldest_alive) return changing;
  const auto changes = [oldest_alive](const Inflow& inflow) {
    return inflow.share.until <= inflow.stream().sent_by(oldest_alive);
  };
  for (Region* region : server_.regions()) {
    if (std::ranges::none_of(region->inflows, changes)) continue;
    server_.intake().settle(*changing.emplace_back(region));
    for (const Inflow& inflow : region->inflows) {
      const double sent = inflow.stream().sent_by(oldest_alive);
      const double missed =
          inflow.slice->count(inflow.sent, sent) - inflow.share.fraction * (sent - inflow.sent);
      inflow.channel->tally->failed_writes += missed;
      inflow.channel->tally->delayed_writes += missed;
    }
  }
  return changing;
}

void Gate::drop_overdue() {
  const ClientSettings& client = server_.settings().client;
  const Time oldest_alive = server_.now() - client.patience() - client.longest_hold;
  if (held_after_ >= oldest_alive) return;
  const std::vector<Region*> changing = drop_across_changes_of_share(oldest_alive);
  for (Channel& channel : channels_) {
    update(channel);
    const double overdue = channel.stream->sent_by(oldest_alive) - channel.sent;
    channel.sent += overdue;
    channel.dropped += overdue;
    channel.tally->failed_writes += channel.share * overdue;
    channel.tally->delayed_writes += channel.share * overdue;
    stall_.current()->count += channel.share * overdue;
  }
  stall_.current()->time = server_.now();
  held_after_ = oldest_alive;
  for (Region* region : changing) server_.intake().settle(*region);
}

void Gate::add_held_writes(std::vector<double>& by_table) const {
  if (!holding()) return;
  for (const Region* region : server_.regions()) {
    for (const Inflow& inflow : region->inflows) {
      const Stream& stream = inflow.stream();
      by_table[stream.table()] +=
          inflow.slice->count(stream.sent_by(send_time()), stream.sent_by(server_.now()));
    }
  }
}

void Gate::count_held_row(double rows) {
  stall_.current()->count += rows;
  stall_.current()->time = server_.now();
}

void Gate::begin_interval() {
  for (Channel& channel : channels_) {
    update(channel);
    channel.admitted_before_interval = channel.admitted();
  }
}

void Gate::end_spell() { stall_.end(server_.journal()); }

}  // namespace splitsim
