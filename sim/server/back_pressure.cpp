// The Intake's work while a region refuses writes, and as the clients' retries come back.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/base/text.h"
#include "sim/server/intake.h"
#include "sim/server/region_server.h"

namespace splitsim {
namespace {

std::string_view stall_cause(const Region& region) {
  if (region.state == RegionState::kDraining) return "closing";
  if (region.flush.entry == FlushState::Entry::kDelayed) return "too_many_files";
  return region.flush.running ? "slow_flush" : "flush_queue";
}

std::string explain_stall(const Region& region, std::string_view cause, int queued_compactions) {
  std::string reason = fmt::format(
      "the region refused writes: its memstore passed {} (the flush size times "
      "hbase.hregion.memstore.block.multiplier), as ",
      print_bytes(region.settings().blocking_memstore));
  if (cause == "closing") return reason + "it was closing and could start no flush";
  if (cause == "slow_flush")
    return reason + "writes came faster than one flush could write them out";
  if (cause == "flush_queue")
    return reason + "all of the server's flush handlers were busy (hbase.hstore.flusher.count)";
  const Store& store = region.fullest_store();
  return reason + fmt::format(
                      "its flush was waiting for compactions: a store had {} files, above {} "
                      "(hbase.hstore.blockingStoreFiles), with {} queued on the server",
                      store.file_count(), store.family->blocking_files,
                      counted(queued_compactions, "compaction request"));
}

}  // namespace

void Intake::begin_stall(Region& region) {
  stop_accepting(region);
  const std::string_view cause = stall_cause(region);
  if (region.stall.ongoing(cause, server_.now() - kStallGap) != nullptr) return;
  Event& event = region.stall.begin(server_.journal(), server_.event(EventKind::kStall, region));
  event.cause = cause;
  event.reason = explain_stall(region, cause, server_.compactor().queued());
}

void Intake::stop_accepting(Region& region) {
  settle(region);
  if (!region.accepting) return;
  close_tabs(region);
  for (Inflow& inflow : region.inflows) {
    weigh(inflow, -1, true);
    weigh(inflow, +1, false);
    inflow.backlog.pause();
  }
  region.accepting = false;
  region.accepting_changed = server_.now();
  region.retry_timer = kNever;
  refusing_.push_back(&region);
}

void Intake::resume_accepting(Region& region) {
  settle_refusing(region);
  for (Inflow& inflow : region.inflows) {
    weigh(inflow, -1, false);
    weigh(inflow, +1, true);
  }
  region.refused_batches = refused_batches(region);
  region.fresh_refused_batches = 0;
  region.stall.current()->time = server_.now();
  region.accepting = true;
  region.accepting_changed = server_.now();
  std::erase(refusing_, &region);
  plan_retries(region);
  gate_.plan();
}

void Intake::refuse(Region& region, double writes) {
  region.refused_writes += writes;
  if (!server_.settings().client.retry_after.empty()) region.hosted->tally.delayed_writes += writes;
  if (region.state >= RegionState::kClosing) return;
  region.stall.current()->count += writes;
  region.stall.current()->time = server_.now();
}

void Intake::refuse_row(Region& region, int attempt) {
  if (attempt == 0) refuse(region, 1);
  // Rows that were sent together are retried together, and make one batch.
  const Time batch = -2 - server_.now() - attempt;
  if (std::exchange(region.last_batch, batch) != batch) region.refused_batches += 1;
}

// A stream's refused batch comes back with each retry that falls within the stall.
double Intake::refused_batches(const Region& region) const {
  const Time stalled = server_.now() - region.accepting_changed;
  if (region.fresh_refused_batches == 0 || stalled == 0) return region.refused_batches;
  double attempts = 1;
  for (const Time after : server_.settings().client.retry_after) {
    attempts +=
        static_cast<double>(std::max<Time>(0, stalled - after)) / static_cast<double>(stalled);
  }
  return region.refused_batches + region.fresh_refused_batches * attempts;
}

void Intake::settle_refusing_regions() {
  gate_.drop_overdue();
  for (Region* region : refusing_) settle_refusing(*region);
}

void Intake::settle_refusing(Region& region) {
  settle(region);
  for (Inflow& inflow : region.inflows) {
    region.hosted->tally.failed_writes +=
        inflow.backlog.take_failed(server_.settings().client, server_.now());
  }
}

void Intake::inherit_backlog(Region& heir, const Region& closed) {
  for (Inflow& inflow : heir.inflows) {
    for (const Inflow& old : closed.inflows) {
      if (&old.stream() != &inflow.stream()) continue;
      const auto common = inflow.stream().slice(heir.range().intersection(closed.range()));
      if (!old.backlog.empty()) {
        double from = std::min(inflow.stream().sent_by(old.backlog.first_sent()), old.sent - 1);
        // Ascending keys may have left the region before the time at which its cohorts now begin.
        if (old.slice->count(from, old.sent) <= 0) from = first_live_write(inflow.stream());
        const double of_closed = old.slice->count(from, old.sent);
        inflow.backlog.add(old.backlog, of_closed > 0 ? common->count(from, old.sent) / of_closed
                                        : closed.heirs.lower == closed.heirs.upper ? 1
                                                                                   : 0.5);
      }
      // The two servers may be holding writes from different moments on.
      const double held_there = common->count(old.sent, std::max(old.sent, inflow.sent));
      const double held_twice = common->count(inflow.sent, std::max(old.sent, inflow.sent));
      inflow.backlog.add(server_.now(), server_.now(), held_there);
      inflow.expected_before_first += held_twice;
      book(inflow, -held_twice);
    }
  }
  plan_retries(heir);
}

double Intake::returning_heap_bytes(const Region& region, Time time) const {
  double bytes = 0;
  for (const Inflow& inflow : region.inflows) {
    bytes += inflow.backlog.returning(server_.settings().client, region.accepting_changed, time) *
             inflow.stream().load().heap_bytes;
  }
  return bytes;
}

// Retries thin out with time, so the steps grow, but none steps far over the watched level.
void Intake::plan_retries(Region& region) {
  if (std::ranges::all_of(region.inflows,
                          [](const Inflow& inflow) { return inflow.backlog.empty(); }))
    return;
  const Time now = server_.now();
  Time step = std::max(kBatchPeriod, (now - region.accepting_changed) / 3);
  const double returning = returning_heap_bytes(region, now + step);
  const double room = std::max(0.0, region.watched_heap_bytes - region.heap_bytes);
  if (returning > room)
    step = std::max(kBatchPeriod, static_cast<Time>(static_cast<double>(step) * room / returning));
  region.retry_timer = now + step;
  server_.set_timer(region.retry_timer, region, [](Region& due) {
    if (due.retry_timer == due.server->now()) due.server->intake().accept_retries(due);
  });
}

void Intake::accept_retries(Region& region) {
  region.retry_timer = kNever;
  settle(region);
  const ClientSettings& client = server_.settings().client;
  const double room =
      std::max(0.0, region.settings().blocking_memstore - region.heap_bytes) + kLargestBatchBytes;
  const double share = room / std::max(room, returning_heap_bytes(region, server_.now()));
  for (Inflow& inflow : region.inflows) {
    if (inflow.backlog.empty()) continue;
    const double writes =
        share * inflow.backlog.returning(client, region.accepting_changed, server_.now());
    inflow.window_from =
        std::min(inflow.window_from, inflow.stream().sent_by(inflow.backlog.first_sent()));
    inflow.backlog.take_returning(client, region.accepting_changed, server_.now(), share);
    book(inflow, writes);
    count_writes(region, writes, 0);
    accept(region, inflow, writes);
  }
  review(region);
  if (region.accepting) plan_retries(region);
  gate_.plan();
}

}  // namespace splitsim
