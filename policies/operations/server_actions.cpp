#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "policies/operations/admin.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

using Task = std::function<void()>;
using Moves = std::shared_ptr<std::vector<std::pair<Region*, RegionServer*>>>;

// As HBase's RegionMover: one confirmed move at a time. A region that is busy is passed over.
void move_in_turn(const Admin& admin, const Moves& moves, std::size_t index, const Task& done) {
  for (; index < moves->size(); ++index) {
    Region* region = follow_moves((*moves)[index].first, admin.cluster());
    if (region == nullptr || region->state != RegionState::kOpen ||
        region->server == (*moves)[index].second)
      continue;
    return admin.master().move(*region, *(*moves)[index].second, admin.motive(),
                               [=] { move_in_turn(admin, moves, index + 1, done); });
  }
  done();
}

// The script keeps the balancer off meanwhile.
Task pause_balancer(const Admin& admin, const Task& then) {
  return [admin, then, was_on = std::exchange(admin.master().switches().balancer, false)] {
    admin.master().switches().balancer |= was_on;
    then();
  };
}

void unload_and_stop(const Admin& admin, RegionServer& server, const Task& done) {
  std::vector<RegionServer*> others = admin.master().destinations();
  std::erase(others, &server);
  const auto moves = std::make_shared<Moves::element_type>();
  for (std::size_t i = 0; i < server.regions().size() && !others.empty(); ++i)
    moves->emplace_back(server.regions()[i], others[i % others.size()]);
  move_in_turn(admin, moves, 0, [admin, &server, done] {
    server.state() == ServerState::kDown ? done() : admin.master().stop_server(server, done);
  });
}

// What follows once the server is down: nothing, or its return, empty or with its regions.
Task what_follows(const Admin& admin, RegionServer& server, const std::string& outcome) {
  const ActionSpec& action = admin.action();
  if (action.kind != ActionKind::kRestartServer)
    return [admin, outcome] { admin.report_done(outcome); };
  Task done = [admin, outcome] {
    admin.report_done(outcome + ", and the server has started again");
  };
  const auto moves = std::make_shared<Moves::element_type>();
  if (action.way == StopWay::kGraceful) {
    done = pause_balancer(admin, done);
    for (Region* region : server.regions()) moves->emplace_back(region, &server);
  }
  return [admin, &server, moves, done] {
    Cluster& cluster = admin.cluster();
    cluster.at(cluster.now() + admin.action().down_time, [admin, &server, moves, done] {
      if (server.state() == ServerState::kDown) admin.master().start_server(server);
      admin.cluster().at(admin.cluster().now() + server.settings().report_period,
                         [=] { move_in_turn(admin, moves, 0, done); });
    });
  };
}

}  // namespace

void add_servers(const Admin& admin) {
  for (int added = 0; added < admin.action().count; ++added) admin.master().add_server();
  admin.report_done("added " + counted(admin.action().count, "server"));
}

void take_server_down(const Admin& admin) {
  const ActionSpec& action = admin.action();
  RegionServer& server =
      action.server ? *admin.cluster().servers()[*action.server] : *admin.regions()[0]->server;
  if (server.state() == ServerState::kDown)
    return admin.report_refusal(
        {"server_is_down", fmt::format("server {} is down already", server.index())});
  const auto regions = std::ranges::count_if(
      server.regions(), [](const Region* region) { return !region->table->is_system; });
  const std::string outcome =
      fmt::format("the {} of server {} are open elsewhere",
                  counted(static_cast<double>(regions), "region"), server.index());
  Task follow = what_follows(admin, server, outcome);
  // With no other server, the regions can only open on this one once it is back.
  const bool alone =
      admin.master().destinations().size() <= 1 && action.kind == ActionKind::kRestartServer;
  if (alone) std::exchange(follow, [] {})();

  if (action.way == StopWay::kKill)
    return admin.master().kill_server(
        server, action.detection.value_or(server.settings().session_timeout), follow);
  if (action.way == StopWay::kPlain) return admin.master().stop_server(server, follow);
  unload_and_stop(
      admin, server,
      action.kind == ActionKind::kRestartServer ? follow : pause_balancer(admin, follow));
}

}  // namespace splitsim
