#include "policies/operations/operator.h"

#include "policies/operations/admin.h"

namespace splitsim {
namespace {

void set_switch(const Admin& admin, bool& state, bool exists = true) {
  if (!exists) return admin.report_refusal({"version", "this release has no such switch"});
  state = admin.action().on;
  admin.report_done(state ? "turned on" : "turned off");
}

void carry_out(Cluster& cluster, const PlannedAction& action) {
  cluster.catch_up();
  const Admin admin(cluster, *action.spec);
  Master::Switches& switches = cluster.master().switches();
  const Version version = cluster.spec().settings.version;
  switch (action.spec->kind) {
    case ActionKind::kSplit:
    case ActionKind::kHangSplit:
      return split_regions(admin);
    case ActionKind::kMerge:
      return merge_regions(admin);
    case ActionKind::kFlush:
      return flush_regions(admin);
    case ActionKind::kMajorCompact:
      return compact_regions(admin);
    case ActionKind::kRollingSplit:
      return roll_splits(admin);
    case ActionKind::kApplySplits:
      return apply_splits(admin);
    case ActionKind::kAlter:
      if (action.altered == nullptr) return admin.report_refusal({"sanity_check", action.refusal});
      cluster.master().alter(action.spec->table, *action.altered);
      return admin.report_done("reopening the table's regions");
    case ActionKind::kSplitSwitch:
      return set_switch(admin, switches.split, version.has_switches());
    case ActionKind::kMergeSwitch:
      return set_switch(admin, switches.merge, version.has_switches());
    case ActionKind::kBalancerSwitch:
      return set_switch(admin, switches.balancer);
    case ActionKind::kNormalizerSwitch:
      return set_switch(admin, switches.normalizer, version.has_normalizer());
    case ActionKind::kAddServer:
      return add_servers(admin);
    case ActionKind::kStopServer:
    case ActionKind::kKillServer:
    case ActionKind::kRestartServer:
      return take_server_down(admin);
  }
}

class Operator final : public Actor {
 public:
  explicit Operator(const std::vector<PlannedAction>& actions) : actions_(actions) {}

  void start(Cluster& cluster) override {
    for (const PlannedAction& action : actions_)
      cluster.at(action.spec->at, [&cluster, &action] { carry_out(cluster, action); });
  }

 private:
  const std::vector<PlannedAction>& actions_;
};

}  // namespace

std::unique_ptr<Actor> make_operator(const std::vector<PlannedAction>& actions) {
  return std::make_unique<Operator>(actions);
}

}  // namespace splitsim
