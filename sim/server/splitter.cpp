#include "sim/server/splitter.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/base/text.h"
#include "sim/master/master.h"
#include "sim/server/region_server.h"

namespace splitsim {
namespace {

struct TriggerWords {
  std::string_view cause;
  std::string_view when;
};

constexpr std::array<TriggerWords, 3> kTriggerWords = {
    {{"flush", "after a flush"},
     {"delayed_flush", "when a flush was delayed"},
     {"compaction", "after a compaction"}}};

const Refusal kNoSplitKey = {
    "no_split_key",
    "its largest file offers no split key, as the middle block begins with the file's "
    "first or last row; one row cannot be divided"};

bool has_blocking_files(const Region& region) {
  return region.fullest_store().priority() < Store::kUserPriority &&
         !region.settings().split_despite_blocking_files;
}

Refusal blocked_by_files(const Region& region) {
  const Store& fullest = region.fullest_store();
  return {
      "too_many_files",
      fmt::format("a store has {} files, and {} block a split (hbase.hstore.blockingStoreFiles); "
                  "hbase.hregion.split.ignore.blocking.enabled waives this",
                  fullest.file_count(), fullest.family->blocking_files)};
}

}  // namespace

void Splitter::check_after_flush(Region& region, bool needs_compaction) {
  if (!check(region, SplitTrigger::kFlush).has_key && needs_compaction)
    server_.compactor().request_for_all_stores(region);
}

bool Splitter::request(Region& region, SplitTrigger trigger) {
  return check(region, trigger).asked_master;
}

bool Splitter::policy_wants_split(Region& region) {
  server_.intake().settle(region);
  return region.policy->should_split({.age = server_.now() - region.opened,
                                      .size = region.split_size(),
                                      .table_regions_on_server = region.hosted->online_regions,
                                      .accepted_writes = region.writes,
                                      .refused_batches = server_.intake().refused_batches(region)});
}

std::optional<Key> Splitter::split_key(const Region& region) {
  std::optional<Key> key;
  std::int64_t largest = 0;
  for (const Store& store : region.stores) {
    if (store.bytes <= largest || !store.offered_row()) continue;
    key = store.offered_row();
    largest = store.bytes;
  }
  if (key) key = region.table->restrict_key(region.policy->adjust_key(std::move(*key)));
  return key;
}

Refusal Splitter::blocked_by_references(const Region& region) const {
  if (region.reference_count() == 0) {
    return {"references_not_archived",
            "its compacted references count until the discharger archives them "
            "(hbase.hfile.compaction.discharger.interval), and the next check comes only with a "
            "flush or compaction after that"};
  }
  if (const std::string_view stop = switch_that_stops_compactions(region); !stop.empty()) {
    return {"references",
            fmt::format("it still has {} to its parent's data, which nothing compacts as {} is off",
                        counted(region.reference_count(), "reference"), stop)};
  }
  return {"references", fmt::format("it still has {} to its parent's data, which must be compacted "
                                    "first; the server has {} queued",
                                    counted(region.reference_count(), "reference"),
                                    counted(server_.compactor().queued(), "compaction request"))};
}

Splitter::Outcome Splitter::check(Region& region, SplitTrigger trigger) {
  if (region.table->is_system || region.state >= RegionState::kClosing) return {};
  if (server_.holds_followed_key(region)) report_check(region, trigger);
  if (!policy_wants_split(region)) {
    region.refusal.end(server_.journal());
    return {};
  }
  if (region.has_references(server_.now())) {
    const auto cause = region.reference_count() == 0 ? "references_not_archived" : "references";
    report_refusal(region, cause, [&] { return blocked_by_references(region); });
    return {};
  }
  const std::optional<Key> key = split_key(region);
  if (!key) {
    report_refusal(region, kNoSplitKey.cause, [] { return kNoSplitKey; });
    return {};
  }
  if (!region.range().contains(*key)) {
    report_refusal(region, "key_outside_region",
                   [&] { return *server_.master().objection_to_split(region, *key); });
    return {};
  }
  if (at_region_limit()) {
    report_refusal(region, "region_split_limit", [&] { return blocked_by_region_limit(); });
    return {.has_key = true};
  }
  if (has_blocking_files(region)) {
    report_refusal(region, "too_many_files", [&] { return blocked_by_files(region); });
    return {.has_key = true};
  }
  if (region.state != RegionState::kOpen) return {.has_key = true, .asked_master = true};

  if (auto refusal = server_.master().objection_to_split(region, *key)) {
    report_refusal(region, refusal->cause, [&] {
      if (trigger == SplitTrigger::kFlush)
        refusal->reason += ". As it asks for a split, its flushes request no compaction";
      return *refusal;
    });
  } else {
    const TriggerWords& words = kTriggerWords[static_cast<std::size_t>(trigger)];
    server_.master().split(
        region,
        {key, {words.cause, fmt::format("{}; checked {}", explain_size(region), words.when)}});
  }
  return {.has_key = true, .asked_master = true};
}

std::vector<Refusal> Splitter::obstacles(const Region& region) const {
  std::vector<Refusal> found;
  const bool has_references = region.has_references(server_.now());
  if (has_references) found.push_back(blocked_by_references(region));
  const std::optional<Key> key = has_references ? std::nullopt : split_key(region);
  if (!key && !has_references && region.store_bytes() > 0) found.push_back(kNoSplitKey);
  if (at_region_limit()) found.push_back(blocked_by_region_limit());
  if (has_blocking_files(region)) found.push_back(blocked_by_files(region));
  const std::string_view stop = switch_that_stops_compactions(region);
  if (!stop.empty() && (region.reference_count() > 0 || has_blocking_files(region)))
    found.push_back(
        {"compactions_off", fmt::format("no compaction clears its files, as {} is off", stop)});
  // Without a key, the Master's other objections still hold.
  if (auto refusal =
          server_.master().objection_to_split(region, key.value_or(region.range().start + '\0')))
    found.push_back(std::move(*refusal));
  return found;
}

bool Splitter::at_region_limit() const {
  return server_.online_regions() >= server_.settings().region_split_limit;
}

Refusal Splitter::blocked_by_region_limit() const {
  return {"region_split_limit",
          fmt::format("the server has {} regions, and asks for no split from {} on "
                      "(hbase.regionserver.regionSplitLimit)",
                      server_.online_regions(), server_.settings().region_split_limit)};
}

void Splitter::report_check(const Region& region, SplitTrigger trigger) {
  Event& check = server_.journal().emplace_back(server_.event(EventKind::kSplitCheck, region));
  check.bytes = region.split_size();
  check.threshold = region.threshold;
  check.cause = kTriggerWords[static_cast<std::size_t>(trigger)].cause;
}

std::string Splitter::explain_size(const Region& region) const {
  const int count = region.hosted->online_regions;
  const std::int64_t threshold = region.policy->threshold(count);
  if (region.split_size() <= threshold) return region.policy->explain_early_split();
  const bool alone_by_placement =
      count == 1 && region.range() != KeyRange() && threshold < region.policy->threshold(2);
  return fmt::format(
      "{} {} above the threshold of {} ({} bytes): {}", print_bytes(region.split_size()),
      region.settings().split_on_sum_of_stores ? "in all stores is" : "in one store is",
      print_bytes(threshold), print_count(static_cast<double>(threshold)),
      region.policy->explain(count) +
          (alone_by_placement
               ? "; placement caused this, as the table's other regions are on other servers"
               : ""));
}

template <class Describe>
void Splitter::report_refusal(Region& region, std::string_view cause, Describe describe) {
  if (region.state != RegionState::kOpen) return;
  Event* event = region.refusal.ongoing(cause, 0);
  if (event == nullptr) {
    if (Event* previous = region.refusal.current()) previous->time = server_.now();
    event =
        &region.refusal.begin(server_.journal(), server_.event(EventKind::kSplitRefused, region));
    event->cause = cause;
    event->bytes = region.split_size();
    event->threshold = region.threshold;
    event->reason = fmt::format("{}{}{}", explain_size(region), kBeforeBlocker, describe().reason);
  }
  event->time = server_.now();
  event->count += 1;
}

}  // namespace splitsim
