#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "sim/cluster.h"
#include "sim/master/master.h"

namespace splitsim {
namespace {

constexpr std::string_view kWorkingSetting =
    "to split only by hand, use ConstantSizeRegionSplitPolicy with a MAX_FILESIZE out of reach, "
    "which is policy = \"managed\"";

const Refusal kSwitchOff = {"split_switch_off", "the cluster's split switch is off"};
const Refusal kSplitsOff = {"split_disabled",
                            "the table has SPLIT_ENABLED false, which refuses every split; " +
                                std::string(kWorkingSetting)};
const Refusal kNotOpen = {"not_open",
                          "the region is not open, as it is being split, merged or moved"};

}  // namespace

std::optional<Refusal> Master::objection_to_split(const Region& region, const Key& key) const {
  if (!switches_.split) return kSwitchOff;

  if (key == region.range().start) {
    return Refusal{
        "key_is_start_key",
        fmt::format(
            "the split key, after any cut to a key prefix, is '{}', the region's own start key",
            print_key(key))};
  }
  if (!region.range().contains(key)) {
    return Refusal{
        "key_outside_region",
        fmt::format(
            "the split key, after any cut to a key prefix, is '{}', which lies outside the region",
            print_key(key))};
  }
  if (!cluster_.table(region.info->table).definition->settings.split_enabled) return kSplitsOff;
  return std::nullopt;
}

void Master::force_split(Region& region, SplitOrder order) {
  const auto answer = [&order](const std::optional<Refusal>& refusal) {
    if (order.answered) order.answered(refusal);
  };
  if (!switches_.split) return answer(kSwitchOff);
  if (!cluster_.table(region.info->table).definition->settings.split_enabled)
    return answer(kSplitsOff);
  if (region.state != RegionState::kOpen) return answer(kNotOpen);
  RegionServer& server = *region.server;
  const auto objection_of_server = [&]() -> std::optional<Refusal> {
    if (!region.policy->allows_forced_splits())
      return Refusal{"policy_disabled",
                     fmt::format("DisabledRegionSplitPolicy refuses an operator's split too; {}",
                                 kWorkingSetting)};
    if (region.has_references(server.now())) return server.splitter().blocked_by_references(region);
    return std::nullopt;
  };

  std::optional<Key> key =
      order.key ? std::optional(region.table->restrict_key(*order.key)) : std::nullopt;
  if (!key && !region.has_references(server.now())) key = Splitter::split_key(region);
  server.intake().settle(region);
  const bool has_edits = std::ranges::any_of(
      region.stores, [](const Store& store) { return !store.memstore.empty(); });
  if (!key && has_edits && !region.flushed_for_split) {
    // The server flushes and looks once more, even if it will then refuse.
    region.flushed_for_split = true;
    return server.flusher().flush_directly(region, FlushTrigger::kRequested,
                                           cluster_.callback_from(server, [this, &region, order] {
                                             force_split(region, order);
                                             region.flushed_for_split = false;
                                           }));
  }
  std::optional<Refusal> refusal = objection_of_server();
  if (!refusal && !key)
    refusal = Refusal{
        "no_split_key",
        "the region offers no split key, as it is empty or its largest file holds too few rows"};
  if (!refusal) refusal = objection_to_split(region, *key);
  if (!refusal) {
    SplitOrder accepted = order;
    accepted.key = key;
    if (order.ended) accepted.ended = cluster_.callback_from(server, order.ended);
    split(region, std::move(accepted));
  }
  answer(refusal);
}

void Master::split(Region& parent, SplitOrder order) {
  RegionServer& server = *parent.server;
  if (Event* refusal = parent.refusal.current()) refusal->time = server.now();
  Event event = server.event(EventKind::kSplit, parent);
  event.bytes = parent.split_size();
  event.threshold = order.threshold.value_or(parent.threshold);
  event.cause = order.motive.cause;
  event.reason = std::move(order.motive.reason);
  event.setting = std::move(order.motive.setting);

  const Time delay = order.hang_before_close;
  server.closer().close(
      parent,
      [this, &parent, &server, order = std::move(order), event = std::move(event)] {
        // Recovery reopens a parent that crashed, and the split is forgotten.
        if (parent.crashed) return order.ended ? order.ended() : void();
        parent.out_of_transition_until = server.now() + file_work_time();
        server.at(server.now() + server.hardware().split_time + order.hang_while_offline,
                  [this, &parent, order, event] { end_split(parent, order, event); });
      },
      delay);
}

// On the parent's server, which is watched in every case that involves another.
void Master::end_split(Region& parent, const SplitOrder& order, const Event& split) {
  RegionServer& own = *parent.server;
  if (own.takes_regions() && !own.settings().separate_daughters) {
    open_daughters(parent, *order.key, split, own, own);
    if (order.ended) order.ended();
    return;
  }
  cluster_.at(own.now(), [this, &parent, order, split] {
    with_live_server(parent.server, [this, &parent, order, split](RegionServer& lower) {
      std::vector<RegionServer*> others = destinations();
      std::erase(others, &lower);
      const bool apart = lower.settings().separate_daughters && !others.empty();
      cluster_.caught_up(*parent.server);
      open_daughters(parent, *order.key, split, lower,
                     apart ? cluster_.caught_up(*others[random_.below(others.size())]) : lower);
      if (order.ended) order.ended();
    });
  });
}

void Master::open_daughters(Region& parent, const Key& key, Event split, RegionServer& lower,
                            RegionServer& upper) {
  RegionServer& server = *parent.server;
  const bool links = server.settings().version.has_links();
  std::vector<Successor> daughters;
  for (KeyRange range : {KeyRange{parent.range().start, key}, KeyRange{key, parent.range().end}}) {
    Successor daughter{.server = daughters.empty() ? &lower : &upper};
    for (const Store& store : parent.stores) {
      auto& files = daughter.files.emplace_back();
      for (const StoreFile& file : store.files) {
        auto piece = inherit(file, range, links);
        if (!piece) continue;
        // HBase gives an upper half the next sequence id, which puts it after links of the same
        // load.
        piece->sequence_id += piece->is_reference && !daughters.empty() ? 1 : 0;
        piece->carry(server.index(), daughter.server->index());
        files.push_back(std::move(*piece));
      }
    }
    daughter.info =
        std::make_shared<RegionInfo>(RegionInfo{parent.info->table, std::move(range), split.began});
    split.related.push_back(daughter.info);
    daughters.push_back(std::move(daughter));
  }
  server.intake().settle(parent);
  split.began = parent.offline_since;
  split.time = server.now();
  split.count = parent.refused_writes - parent.refused_before_offline;
  server.journal().push_back(std::move(split));
  replace(std::array{&parent}, std::move(daughters));
  for (const Region* daughter : {parent.heirs.lower, parent.heirs.upper}) {
    if (!daughter->opened_with_references)
      server.journal().push_back(
          daughter->server->event(EventKind::kReferencesCompacted, *daughter));
  }
}

}  // namespace splitsim
