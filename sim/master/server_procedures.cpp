// What the Master does when servers come and go.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "sim/cluster.h"
#include "sim/master/master.h"

namespace splitsim {
namespace {

Time replay_time(const Region& region, const Hardware& hardware) {
  Time time = 0;
  for (const Store& store : region.stores) {
    if (store.flushing)
      time += hardware.flush_overhead +
              from_seconds(static_cast<double>(store.flushing->bytes) / hardware.flush_rate);
  }
  return time;
}

}  // namespace

void Master::add_server() { start_server(cluster_.make_server()); }

// The Master gives a server regions only after its first report.
void Master::start_server(RegionServer& server) {
  cluster_.caught_up(server).start_process();
  cluster_.at(
      cluster_.now() + server.settings().report_period, [this, &server, started = cluster_.now()] {
        if (server.state() != ServerState::kStarting || server.chore(kSecond).origin != started)
          return;
        cluster_.caught_up(server).set_state(ServerState::kServing);
        for (const auto& task : std::exchange(awaiting_a_server_, {})) task();
      });
}

void Master::stop_server(RegionServer& server, const std::function<void()>& ended) {
  cluster_.caught_up(server).set_state(ServerState::kDown);
  cluster_.watch_until_empty(server);
  ++recoveries_;
  std::vector<Region*> open = server.regions();
  std::erase_if(open, [](const Region* region) { return region->state != RegionState::kOpen; });
  close_all(open, [this, open, ended] {
    reassign(open, {"server_stopped", "its server was stopped"}, ended);
  });
}

// All of the server's WALs are split before any region is assigned, and hbase:meta goes first.
void Master::kill_server(RegionServer& server, Time detection, const std::function<void()>& ended) {
  const WriteAheadLog::Size log = cluster_.caught_up(server).wal().unflushed();
  server.set_state(ServerState::kDown);
  cluster_.watch_until_empty(server);
  ++recoveries_;
  const std::vector<Region*> lost = server.crash();

  const ClusterSpec& spec = cluster_.spec();
  const auto splitters = static_cast<double>(destinations().size()) * spec.settings.wal.splitters;
  const Time splitting =
      from_seconds(log.bytes / (spec.hardware.flush_rate *
                                std::clamp<double>(log.files, 1, std::max(1.0, splitters))));
  const bool held_meta = std::ranges::any_of(
      lost, [](const Region* region) { return region->table->name == "hbase:meta"; });
  // Handing out the WALs takes the Master a round of orders, as opening a region does.
  const Time rounds = (held_meta ? 2 : 1) * spec.hardware.move_time;
  cluster_.at(cluster_.now() + detection + rounds + splitting, [this, lost, ended] {
    reassign(lost, {"server_crashed", "its server crashed"}, ended);
  });
}

// Round-robin and blind to load. Each server replays a few regions' edits at a time.
void Master::reassign(std::vector<Region*> closed, const Motive& motive,
                      const std::function<void()>& ended) {
  if (destinations().empty()) {
    awaiting_a_server_.emplace_back(
        [this, closed, motive, ended] { reassign(closed, motive, ended); });
    return;
  }
  const auto steps_left = std::make_shared<std::size_t>(closed.size() + 1);
  const auto step = [this, steps_left, ended] {
    if (--*steps_left > 0) return;
    --recoveries_;
    ended();
  };
  const ClusterSpec& spec = cluster_.spec();
  const std::vector<RegionServer*> placement = deal(closed.size(), random_);
  std::map<int, std::vector<Time>> threads_free_at;
  for (std::size_t i = 0; i < closed.size(); ++i) {
    auto& threads = threads_free_at[placement[i]->index()];
    threads.resize(std::min<std::size_t>(closed.size(), spec.settings.open_threads),
                   cluster_.now() + spec.hardware.move_time);
    const Time opens = *std::ranges::min_element(threads) += replay_time(*closed[i], spec.hardware);
    cluster_.at(opens, [this, region = closed[i], to = placement[i], motive, step] {
      with_live_server(to, [this, region, motive, step](RegionServer& server) {
        reopen(*region, server, motive);
        step();
      });
    });
  }
  step();
}

}  // namespace splitsim
