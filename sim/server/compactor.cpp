#include "sim/server/compactor.h"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "sim/server/region_server.h"
#include "sim/server/warm_up.h"

namespace splitsim {
namespace {

constexpr int kAfterSplitPriority = std::numeric_limits<int>::min() + 1000;

}  // namespace

Compactor::Compactor(RegionServer& server)
    : server_(server),
      idle_short_threads_(server.settings().compactor.short_threads),
      idle_long_threads_(server.settings().compactor.long_threads) {}

std::string_view switch_that_stops_compactions(const Region& region) {
  if (!region.settings().compaction_enabled) return "the table's COMPACTION_ENABLED";
  return region.server->settings().compactor.enabled ? "" : "hbase.regionserver.compaction.enabled";
}

bool Compactor::accepts(const Region& region) {
  return switch_that_stops_compactions(region).empty() && region.starts_work();
}

void Compactor::request(Region& region, Store& store) {
  if (!accepts(region)) return;
  submit(short_queue_, {.priority = store.priority(),
                        .region = &region,
                        .store = &store,
                        .queued_at = server_.now()});
}

void Compactor::request_for_all_stores(Region& region) {
  for (Store& store : region.stores) request(region, store);
}

void Compactor::request_major(Region& region, Store& store, bool by_user) {
  store.major_wanted = true;
  Request request{.priority = by_user ? Store::kUserPriority : store.priority(),
                  .region = &region,
                  .store = &store,
                  .queued_at = server_.now()};
  if (!accepts(region) || !select(request, by_user)) return;
  if (request.selection.has_references && server_.settings().version.boosts_daughters())
    request.priority = kAfterSplitPriority;
  submit(queue_for(request), request);
}

void Compactor::region_opened(Region& region) {
  plan_checks(region);
  for (Store& store : region.stores) {
    if (store.references > 0 || store.needs_compaction()) request(region, store);
  }
}

void Compactor::region_adopted(Region& region) {
  plan_checks(region);
  for (Store& store : region.stores) {
    if (store.references > 0) request(region, store);
  }
}

void Compactor::drop_all() {
  for (const Running& job : std::exchange(running_, {})) {
    job.request.region->running_compactions = 0;
    ++job.request.region->hosted->tally.aborted_compactions;
    ++(job.on_long_thread ? idle_long_threads_ : idle_short_threads_);
  }
  off_peak_taken_ = false;
  next_check_ = kNever;
  server_.set_alarm(Alarm::kChecker, next_check_);
  dispatch();
}

void Compactor::plan_checks(const Region& region) {
  for (const Store& store : region.stores)
    next_check_ = std::min(next_check_, next_check(store, server_.now() + 1));
  server_.set_alarm(Alarm::kChecker, next_check_);
}

// The checker's first tick, at the server's start, has the number 1.
Chore Compactor::checker_for(const FamilySettings& family) const {
  const Time tick = server_.settings().compactor.check_period;
  return {server_.chore(tick).origin - tick,
          from_seconds(to_seconds(tick) * static_cast<double>(family.checker_multiplier))};
}

void Compactor::run_checker() {
  const Time now = server_.now();
  next_check_ = kNever;
  const FamilySettings* family = nullptr;
  bool due = false;
  for (Region* region : server_.regions()) {
    if (!region->starts_work()) continue;
    for (Store& store : region->stores) {
      if (store.family != family) {
        family = store.family;
        due = checker_for(*family).last_until(now) == now;
        next_check_ = std::min(next_check_, checker_for(*family).next_after(now));
      }
      if (due && store.needs_compaction()) {
        request(*region, store);
      } else if (due && major_compaction_due(store.files, *family) < now) {
        request_major(*region, store, false);
      }
    }
  }
  server_.set_alarm(Alarm::kChecker, next_check_);
}

bool Compactor::select(Request& request, bool by_user) {
  Region& region = *request.region;
  Store& store = *request.store;
  const std::int64_t bytes_before = store.bytes;
  const int references_before = store.references;
  if (drop_expired_files(store, server_.now())) {
    server_.files_changed(region, store, store.bytes - bytes_before);
    if (store.references < references_before) report_references(region, store, 0);
  }

  const bool off_peak =
      !off_peak_taken_ && store.family->off_peak.contains(server_.clock(), server_.now());
  request.selection = select_compaction(store, {server_.now(), by_user, off_peak});
  const FileRun run = request.selection.files;
  if (run.size() == 0) return false;
  splitsim::warm_up(std::span<const StoreFile>(store.files).subspan(run.begin, run.size()));
  request.compaction = ++selections_;
  for (std::size_t i = run.begin; i < run.end; ++i) store.files[i].compaction = request.compaction;
  store.files_compacting += static_cast<int>(run.size());
  store.major_wanted &= !request.selection.major;
  off_peak_taken_ |= request.selection.off_peak;
  return true;
}

void Compactor::release_files(Request& request) {
  if (request.compaction == 0) return;
  off_peak_taken_ &= !request.selection.off_peak;
  if (request.region->state == RegionState::kReplaced) return;
  for (StoreFile& file : request.store->files) {
    if (file.compaction != request.compaction) continue;
    file.compaction = 0;
    --request.store->files_compacting;
  }
  request.compaction = 0;
}

Compactor::Queue& Compactor::queue_for(const Request& request) {
  return request.selection.bytes > request.store->family->long_compaction_bytes ? long_queue_
                                                                                : short_queue_;
}

void Compactor::enqueue(Queue& queue, const Request& request) {
  queue.push(request);
  ++request.region->hosted->tally.queued_compactions;
  ++request.store->compactions_requested;
}

// A request that a thread takes at once was never in the queue.
void Compactor::submit(Queue& queue, const Request& request) {
  enqueue(queue, request);
  dispatch();
  Tally& tally = request.region->hosted->tally;
  tally.longest_queue = std::max(tally.longest_queue, tally.queued_compactions);
  longest_queue_ = std::max(longest_queue_, queued());
}

void Compactor::dispatch() {
  const bool steals = server_.settings().version.long_threads_take_short_work();
  while (true) {
    if (idle_short_threads_ > 0 && !short_queue_.empty()) {
      take_from(short_queue_, false);
    } else if (idle_long_threads_ > 0 &&
               (!long_queue_.empty() || (steals && !short_queue_.empty()))) {
      take_from(long_queue_.empty() ? short_queue_ : long_queue_, true);
    } else {
      break;
    }
  }
}

void Compactor::take_from(Queue& queue, bool on_long_thread) {
  Request request = queue.pop();
  --request.region->hosted->tally.queued_compactions;
  if (request.region->state != RegionState::kReplaced) --request.store->compactions_requested;
  if (!accepts(*request.region)) return release_files(request);

  if (request.compaction == 0) {
    if (std::exchange(request.priority, request.store->priority()) < request.store->priority())
      return enqueue(queue, request);
    if (!select(request, false)) return;
    if (&queue == &short_queue_ && &queue_for(request) == &long_queue_) {
      release_files(request);
      return enqueue(long_queue_, request);
    }
  }
  start(request, on_long_thread);
}

void Compactor::start(const Request& request, bool on_long_thread) {
  --(on_long_thread ? idle_long_threads_ : idle_short_threads_);
  ++request.region->running_compactions;
  ++request.store->compactions_requested;
  Time& longest_wait = request.region->hosted->tally.longest_compaction_wait;
  longest_wait = std::max(longest_wait, server_.now() - request.queued_at);

  const StoreFile& output =
      running_
          .emplace_back(Running{
              request, on_long_thread, server_.now(),
              merge_files(*request.store, request.compaction, request.selection, server_.now())})
          .output;
  const auto bytes = static_cast<double>(output.bytes);
  const double data_bytes = std::max(1.0, output.content.cells().data_bytes);
  const double throttled_bytes = server_.throttle().throttled_part(data_bytes) * bytes / data_bytes;
  server_.disk().start({.region = request.region,
                        .compaction = request.compaction,
                        .overhead = server_.hardware().compaction_overhead,
                        .rate = server_.hardware().compaction_rate,
                        .bytes = bytes,
                        .throttled_bytes = throttled_bytes,
                        .data_per_file_byte = data_bytes / bytes});
  if (throttled_bytes > 0) server_.throttle().apply();
}

void Compactor::abort(const Region& region) {
  for (const Running& job : running_) {
    if (job.request.region != &region) continue;
    const FamilySettings& family = *job.request.store->family;
    server_.disk().abort_at_next_check(job.request.compaction, family.close_check_bytes,
                                       family.close_check_period);
  }
}

void Compactor::finish(std::uint32_t compaction, bool aborted) {
  const auto found = std::ranges::find(running_, compaction,
                                       [](const Running& job) { return job.request.compaction; });
  Running job = std::move(*found);
  running_.erase(found);
  Region& region = *job.request.region;
  Store& store = *job.request.store;
  --region.running_compactions;
  --store.compactions_requested;
  if (aborted) {
    release_files(job.request);
    ++region.hosted->tally.aborted_compactions;
  } else {
    commit(job);
    if (!server_.splitter().request(region, SplitTrigger::kCompaction) && store.priority() <= 0)
      request(region, store);
  }
  ++(job.on_long_thread ? idle_long_threads_ : idle_short_threads_);
  server_.work_ended(region);
  dispatch();
}

void Compactor::commit(Running& job) {
  const Request& request = job.request;
  Region& region = *request.region;
  Store& store = *request.store;
  const std::int64_t bytes = job.output.bytes;
  const int references_before = store.references;
  off_peak_taken_ &= !request.selection.off_peak;
  job.output.modified = server_.now();
  store.remove_if([&](const StoreFile& file) { return file.compaction == request.compaction; });
  store.add(std::move(job.output));
  server_.files_changed(region, store, bytes - request.selection.bytes);
  if (store.references < references_before) report_references(region, store, bytes);

  Tally& tally = region.hosted->tally;
  tally.compacted += {1, bytes};
  tally.major_compactions += request.selection.major ? 1 : 0;
  if (Event* event = server_.report_work(EventKind::kCompaction, region, job.began, bytes)) {
    event->cause = request.selection.major ? "major" : "minor";
    event->count = static_cast<double>(request.selection.files.size());
  }
}

void Compactor::report_references(Region& region, Store& store, std::int64_t bytes_written) {
  const ServerSettings& settings = server_.settings();
  store.references_archived_at =
      settings.version.has_discharger()
          ? server_.chore(settings.compactor.discharge_period).next_after(server_.now())
          : server_.now();
  Event& event =
      server_.journal().emplace_back(server_.event(EventKind::kReferencesCompacted, region));
  event.bytes = bytes_written;
  event.count = region.reference_count();
}

void Compactor::end_waits() {
  for (Queue* queue : {&short_queue_, &long_queue_}) {
    for (const Request& request : queue->items()) {
      if (!request.region->starts_work() ||
          (request.compaction == 0 && request.store->references == 0 &&
           !request.store->needs_compaction()))
        continue;
      Time& longest_wait = request.region->hosted->tally.longest_compaction_wait;
      longest_wait = std::max(longest_wait, server_.now() - request.queued_at);
    }
  }
}

}  // namespace splitsim
