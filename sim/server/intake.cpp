// The Intake's work while regions accept writes. back_pressure.cpp and row_intake.cpp have the
// rest.
#include "sim/server/intake.h"

#include <algorithm>

#include "sim/server/region_server.h"

namespace splitsim {
namespace {

double writes_to_fill(const Region& region, const Inflow& inflow) {
  return std::max(1.0, static_cast<double>(region.settings().flush_size.bytes) /
                           inflow.stream().load().heap_bytes);
}

}  // namespace

void weigh(const Inflow& inflow, double sign, bool accepting) {
  const double share = sign * inflow.share.fraction;
  inflow.channel->share += share;
  if (!accepting) return;
  inflow.channel->accepting_share += share;
  inflow.channel->wal_weight += share * inflow.wal_bytes_per_write();
}

double Intake::first_live_write(const Stream& stream) const {
  return stream.sent_by(server_.now() - 2 * server_.settings().client.patience() - kMinute);
}

void Intake::connect(Region& region, const Table& table) {
  region.interval = interval_;
  for (const Stream* stream : table.streams) {
    auto slice = stream->slice(region.range());
    if (slice->count(first_live_write(*stream), stream->pace().total()) <= 0) continue;
    Channel& channel = gate_.channel_for(*stream, region.hosted->tally);
    Inflow& inflow = region.inflows.emplace_back(Inflow{.channel = &channel,
                                                        .store = &region.stores[stream->family()],
                                                        .slice = std::move(slice),
                                                        .sent = channel.sent,
                                                        .dropped = channel.dropped});
    inflow.set_share(inflow.slice->share_after(channel.sent));
    inflow.begin_fill(writes_to_fill(region, inflow), region.write_noise);
    weigh(inflow, +1, true);
  }
  plan(region);
}

void Intake::disconnect(Region& region) {
  for (const Inflow& inflow : region.inflows) weigh(inflow, -1, false);
  region.inflows = {};
  std::erase(refusing_, &region);
}

void Intake::assume_earlier_writes(Region& region, Time age) {
  for (Store& store : region.stores) store.last_flush = -age;
  for (Inflow& inflow : region.inflows) {
    inflow.first_write = -age;
    accept(region, inflow,
           inflow.share.fraction * inflow.stream().pace().rate_at(0) * to_seconds(age));
  }
  plan(region);
}

void Intake::settle(Region& region) {
  settle_tabs(region);
  for (Inflow& inflow : region.inflows) settle(region, inflow);
  region.settled_at = server_.now();
}

void Intake::settle(Region& region, Inflow& inflow) {
  Channel& channel = *inflow.channel;
  gate_.update(channel);
  const double sent = channel.sent - inflow.sent;
  if (sent <= 0) return;
  const double admitted = sent - (channel.dropped - inflow.dropped);
  const double before_interval = channel.admitted_before_interval - (inflow.sent - inflow.dropped);
  const double booked = inflow.share.fraction * admitted;
  const bool share_changed = channel.sent >= inflow.share.until;
  const double expected =
      share_changed ? inflow.slice->count(inflow.sent, channel.sent) * admitted / sent : booked;

  if (region.accepting) {
    channel.unsettled -= booked;
    if (share_changed) book(inflow, expected - booked);
    count_writes(region, expected,
                 std::clamp(inflow.share.fraction * before_interval, 0.0, std::max(expected, 0.0)));
    accept(region, inflow, expected);
  } else {
    inflow.backlog.add(region.settled_at, server_.now(), expected);
    region.fresh_refused_batches += expected * inflow.batches_per_write;
    refuse(region, expected);
  }
  inflow.sent = channel.sent;
  inflow.dropped = channel.dropped;

  if (share_changed) {
    weigh(inflow, -1, region.accepting);
    inflow.set_share(inflow.slice->share_after(channel.sent));
    weigh(inflow, +1, region.accepting);
    set_fill_timer(region, gate_.send_time());
    server_.set_alarm(Alarm::kLevels, server_.now());
  }
}

// Counts accepted writes that the channel's share did not bring.
void Intake::book(Inflow& inflow, double writes) {
  inflow.channel->tally->writes += writes;
  gate_.add_logged(writes * inflow.wal_bytes_per_write());
}

void Intake::accept(Region& region, Inflow& inflow, double expected) {
  inflow.expected += expected;
  const double beyond_first = inflow.expected - inflow.expected_before_first;
  if (expected <= 0 || beyond_first < 0) return;
  Memstore& memstore = inflow.store->memstore;
  if (inflow.writes == 0) {
    inflow.first_write =
        gate_.holding() ? server_.now() : std::min(inflow.first_write, server_.now());
    if (memstore.empty()) memstore.oldest_sequence_id = region.sequence_id;
    memstore.oldest_edit = std::min(memstore.oldest_edit, inflow.first_write);
  }
  const double added = 1 + inflow.luck * beyond_first - inflow.writes;
  inflow.writes += added;
  region.sequence_id += added * inflow.batches_per_write;
  add_to_memstore(region, *inflow.store, inflow.stream().load(), added);
  memstore.newest_edit = std::max({memstore.newest_edit, inflow.first_write,
                                   std::min(server_.now(), inflow.stream().pace().end())});
}

double Intake::current_heap_bytes(const Region& region) {
  double bytes = region.heap_bytes;
  if (!region.accepting) return bytes;
  for (std::size_t i = 0; region.has_open_tabs && i < region.tabs.size(); ++i)
    bytes += static_cast<double>(region.heap_bytes_on_tab(i));
  for (const Inflow& inflow : region.inflows) {
    Channel& channel = *inflow.channel;
    gate_.update(channel);
    const double expected =
        inflow.expected +
        inflow.share.fraction * (channel.admitted() - (inflow.sent - inflow.dropped));
    if (expected < inflow.expected_before_first) continue;
    bytes += (1 + inflow.luck * (expected - inflow.expected_before_first) - inflow.writes) *
             channel.stream->load().heap_bytes;
  }
  return bytes;
}

Content Intake::take_memstore(Region& region, Store& store) {
  close_tabs(region);
  Content content;
  if (store.memstore.rows) content.add(std::move(store.memstore.rows));
  for (Inflow& inflow : region.inflows) {
    if (inflow.store != &store || inflow.writes == 0) continue;
    const double to_fill = writes_to_fill(region, inflow);
    const double writes = inflow.draw_final_writes(to_fill, region.write_noise);
    add_to_memstore(region, store, inflow.stream().load(), writes - inflow.writes);
    content.add(inflow.slice->make_part(
        {writes, inflow.window_from, inflow.sent, inflow.first_write, store.memstore.newest_edit}));
    inflow.begin_fill(to_fill, region.write_noise);
  }
  region.flush.snapshot_heap_bytes += store.memstore.heap_bytes;
  store.memstore = {};
  return content;
}

void Intake::flush_ended(Region& region) {
  settle(region);
  gate_.add_heap(-region.flush.snapshot_heap_bytes);
  region.flush.snapshot_heap_bytes = 0;
  region.heap_bytes = 0;
  for (const Store& store : region.stores) region.heap_bytes += store.memstore.heap_bytes;
  const bool stalled = !region.accepting && region.state < RegionState::kClosing;
  if (stalled && region.heap_bytes <= region.settings().blocking_memstore) resume_accepting(region);
  if (stalled && !region.accepting) server_.flusher().request_for_size(region);
  plan(region);
}

void Intake::plan(Region& region) {
  close_tabs(region);
  const TableSettings& settings = region.settings();
  const double level = region.flush.requested ? settings.blocking_memstore
                                              : static_cast<double>(settings.flush_size.bytes);
  region.watched_heap_bytes = level;

  Time due = kNever;
  Time first_write = kNever;
  double missing = std::max(level - region.heap_bytes, 0.0) + 1;
  terms_.clear();
  for (Inflow& inflow : region.inflows) {
    const Stream& stream = inflow.stream();
    if (inflow.share.until < stream.pace().total())
      due = std::min(due, stream.time_sent(inflow.share.until));
    if (inflow.writes == 0) inflow.first_write = kNever;
    if (!region.accepting || inflow.share.fraction <= 0) continue;
    const double heap_bytes = stream.load().heap_bytes;
    terms_.push_back({&stream, inflow.share.fraction * inflow.luck * heap_bytes, inflow.sent});
    if (inflow.writes == 0) {
      const double awaited = inflow.expected_before_first - inflow.expected;
      inflow.first_write = stream.time_sent(inflow.sent + awaited / inflow.share.fraction);
      missing += (awaited * inflow.luck - 1) * heap_bytes;
    }
    first_write = std::min(first_write, inflow.first_write);
  }
  if (!terms_.empty())
    due = std::min(due, std::max(first_write, time_to_grow(terms_, std::max(missing, 1.0))));
  set_fill_timer(region, std::max(due, gate_.send_time() + 1));
  server_.flusher().plan_periodic(region);
}

// A timer that is set too early only leads to a new plan, so an earlier one is left alone.
void Intake::set_fill_timer(Region& region, Time send_time) {
  if (send_time >= region.fill_timer) return;
  region.fill_timer = send_time;
  fills_.add(send_time, region, nullptr);
  set_fill_alarm();
}

void Intake::set_fill_alarm() {
  if (!gate_.holding())
    server_.set_alarm(Alarm::kFill, std::max(server_.now(), fills_.next_time()));
}

void Intake::review_due_regions() {
  while (fills_.next_time() <= gate_.send_time()) {
    const Timers::Timer timer = fills_.take_next();
    if (timer.time != timer.region->fill_timer) continue;
    timer.region->fill_timer = kNever;
    if (timer.region->state != RegionState::kReplaced) review(*timer.region);
  }
  set_fill_alarm();
}

void Intake::review(Region& region) {
  settle(region);
  if (region.accepting &&
      region.heap_bytes > static_cast<double>(region.settings().flush_size.bytes)) {
    server_.flusher().request_for_size(region);
    if (region.heap_bytes > region.settings().blocking_memstore) begin_stall(region);
  }
  plan(region);
}

void Intake::begin_interval() {
  ++interval_;
  batch_before_interval_ = batch_number(std::min(server_.now(), kLastNumberedBatch));
  gate_.begin_interval();
}

double Intake::writes_in_interval(Region& region) {
  settle(region);
  return region.interval == interval_ ? region.writes - region.writes_before_interval : 0;
}

}  // namespace splitsim
