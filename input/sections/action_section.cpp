#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "input/key_file.h"
#include "input/limits.h"
#include "input/sections/scenario_sections.h"

namespace splitsim {
namespace {

struct ActionForm {
  std::string_view name;
  ActionKind kind;
  std::vector<std::string_view> needs;
  std::vector<std::string_view> allows;
};

const std::vector<ActionForm> kForms = {
    {"split", ActionKind::kSplit, {"table"}, {"region", "key"}},
    {"hang_split", ActionKind::kHangSplit, {"table", "duration"}, {"region", "key", "stage"}},
    {"merge", ActionKind::kMerge, {"table", "region"}, {"count"}},
    {"flush", ActionKind::kFlush, {"table"}, {"region"}},
    {"major_compact", ActionKind::kMajorCompact, {"table"}, {"region"}},
    {"rolling_split", ActionKind::kRollingSplit, {"table"}, {"algorithm", "outstanding"}},
    {"apply_splits",
     ActionKind::kApplySplits,
     {"table"},
     {"splits", "splits_file", "budget", "every"}},
    {"alter", ActionKind::kAlter, {"table"}, {"policy", "attributes", "families"}},
    {"split_switch", ActionKind::kSplitSwitch, {"on"}, {}},
    {"merge_switch", ActionKind::kMergeSwitch, {"on"}, {}},
    {"balancer_switch", ActionKind::kBalancerSwitch, {"on"}, {}},
    {"normalizer_switch", ActionKind::kNormalizerSwitch, {"on"}, {}},
    {"add_server", ActionKind::kAddServer, {}, {"count"}},
    {"stop_server", ActionKind::kStopServer, {}, {"server", "table", "region", "way"}},
    {"kill_server", ActionKind::kKillServer, {}, {"server", "table", "region", "detection"}},
    {"restart_server",
     ActionKind::kRestartServer,
     {},
     {"server", "table", "region", "way", "detection", "down_time"}},
};

const ActionForm& form_named(const Value& name) {
  std::vector<std::string> names;
  for (const ActionForm& form : kForms) names.emplace_back(form.name);
  return *std::ranges::find(kForms, name.word(names), &ActionForm::name);
}

void check_keys(const Section& section, const ActionForm& form) {
  for (const auto& [key, origin] : section.given_keys()) {
    if (key == "at" || key == "do" || key == "name" ||
        std::ranges::count(form.needs, key) + std::ranges::count(form.allows, key) > 0)
      continue;
    throw InputError(origin, fmt::format("the action {} takes no {}", form.name, key));
  }
  for (const std::string_view key : form.needs) {
    if (!section.given_keys().contains(std::string(key)))
      throw InputError(section.origin(),
                       fmt::format("the action {} needs the key {}", form.name, key));
  }
}

void read_region_keys(Section& section, const Scenario& scenario, ActionSpec& action) {
  if (const auto table = section.optional("table", "The table that it acts on."))
    action.table = table_named(*table, scenario);
  if (const auto region = section.optional(
          "region",
          "A key: only the region that holds it. A server action takes that region's server."))
    action.region = region->key();
  if (const auto key =
          section.optional("key", "Where to split. Default: where the region would.")) {
    action.key = key->key();
    if (action.key->empty()) key->reject("a split key cannot be empty");
  }
  const auto count = section.optional(
      "count", "Neighbours to merge, from `region` up (default 2), or servers to add (default 1).");
  const bool merges = action.kind == ActionKind::kMerge;
  action.count = count    ? static_cast<int>(count->integer(merges ? 2 : 1, limits::kServers))
                 : merges ? 2
                          : 1;
  if (const auto duration = section.optional("duration", "How long the split hangs."))
    action.hang = duration->duration();
  action.hangs_before_close =
      section
          .value("stage", "offline",
                 "Where it hangs: `offline`, or `closing`, while the parent still serves.")
          .word({"offline", "closing"}) == "closing";
}

void read_split_keys(Section& section, Reading& reading, ActionSpec& action) {
  action.algorithm =
      section
          .value("algorithm", "hex",
                 "How a rolling split reads keys as numbers: `hex`, `decimal` or `uniform`.")
          .word({"hex", "decimal", "uniform"});
  action.outstanding = static_cast<int>(
      section
          .value("outstanding", "2",
                 "It waits at this many unfinished splits, or at half the servers if that is more.")
          .integer(1, limits::kRegions));
  std::vector<SplitKey> keys;
  if (const auto splits = section.optional("splits", "A list of keys at which to cut the table.")) {
    for (const Value& key : splits->list()) keys.push_back({key.key(), key.origin()});
  }
  if (const auto file =
          section.optional("splits_file", "The same in a file, as `presplit` prints it."))
    std::ranges::move(read_splits_file(file->file(), reading.warnings), std::back_inserter(keys));
  action.splits = sort_split_keys(std::move(keys));
  action.budget = static_cast<int>(
      section.value("budget", "4", "The most cuts in one round.").integer(1, limits::kRegions));
  action.every =
      section.value("every", "1min", "From one round to the next.").duration(100 * kMillisecond);
}

void read_changes(Section& section, const Scenario& scenario, ActionSpec& action) {
  const auto policy = section.optional("policy", "The table's new split policy.");
  if (const auto attributes = section.optional("attributes", "Attributes to set."))
    action.changes.attributes = attributes->properties();
  if (policy) action.changes.attributes["SPLIT_POLICY"] = {policy->text(), policy->origin()};
  const auto families =
      section.optional("families", "Families to change, with the keys of `table.families`.");
  if (!families || action.table < 0) return;
  for (const Value& item : families->list()) {
    const FamilyDescriptor& family = action.changes.families.emplace_back(read_family(item));
    if (std::ranges::count(scenario.tables[action.table].descriptor.families, family.name,
                           &FamilyDescriptor::name) == 0) {
      throw InputError(item.origin(), "the table has no family " + in_quotes(family.name));
    }
  }
}

void read_server_keys(Section& section, ActionSpec& action) {
  if (const auto server = section.optional(
          "server", "The server's number, from 0. Added servers take the next numbers.")) {
    action.server = static_cast<int>(server->integer(0, limits::kServers));
  }
  const std::string way = section
                              .value("way", "plain",
                                     "`plain`, `kill`, or `graceful`, which moves the regions off "
                                     "one by one, and back after a restart.")
                              .word({"plain", "graceful", "kill"});
  action.way = way == "kill" || action.kind == ActionKind::kKillServer ? StopWay::kKill
               : way == "graceful"                                     ? StopWay::kGraceful
                                                                       : StopWay::kPlain;
  if (const auto detection = section.optional(
          "detection", "Until the Master notices a kill. Default: `zookeeper.session.timeout`."))
    action.detection = detection->duration();
  action.down_time =
      section
          .value("down_time", "1min",
                 "From when its regions are open elsewhere until the server starts again.")
          .duration();
}

}  // namespace

ActionSpec read_action(Section& section, const Scenario& scenario, Reading& reading) {
  allow_name(section);
  const Time at = section.required("at", "When it begins.").duration();
  const ActionForm& form = form_named(section.required(
      "do", "What to do; [operations](operations.md) lists the actions and their keys."));
  ActionSpec action{.kind = form.kind, .name = form.name, .at = at, .origin = section.origin()};
  read_region_keys(section, scenario, action);
  if (const auto on = section.optional("on", "A switch's new state.")) action.on = on->flag();
  read_split_keys(section, reading, action);
  read_changes(section, scenario, action);
  read_server_keys(section, action);
  section.finish();
  check_keys(section, form);

  const auto given = [&](const char* key) { return section.given_keys().contains(key); };
  const auto require = [&](bool holds, const char* need) {
    if (!holds)
      throw InputError(action.origin, fmt::format("the action {} needs {}", form.name, need));
  };
  if (std::ranges::count(form.allows, "server") > 0)
    require(given("server") ? !given("region") : given("table") && given("region"),
            "either a server, or a table and a region");
  if (form.kind == ActionKind::kHangSplit)
    require(given("region") || given("key"), "a region or a key");
  if (form.kind == ActionKind::kApplySplits)
    require(given("splits") || given("splits_file"), "splits or a splits_file");
  if (form.kind == ActionKind::kAlter)
    require(given("policy") || given("attributes") || given("families"),
            "a policy, attributes or families");
  if (at > scenario.duration)
    reading.warnings.push_back(action.origin.short_text() +
                               ": this action comes after the end of the run");
  return action;
}

void order_actions(Scenario& scenario) {
  std::ranges::stable_sort(scenario.actions, {}, &ActionSpec::at);
  int servers = scenario.servers;
  for (const ActionSpec& action : scenario.actions) {
    servers += action.kind == ActionKind::kAddServer ? action.count : 0;
    if (servers > limits::kServers)
      throw InputError(action.origin,
                       fmt::format("a cluster may have at most {} servers", limits::kServers));
    if (action.server.value_or(0) >= servers) {
      throw InputError(action.origin,
                       fmt::format("there is no server {} at that time; they are numbered 0 to {}",
                                   *action.server, servers - 1));
    }
  }
}

}  // namespace splitsim
