#include "workloads/replay/replay.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "workloads/replay/strays.h"

namespace splitsim {
namespace {

// The samples' budget is enforced after each round. The blocks matter only for very long rows.
constexpr std::size_t kRowsPerRound = 32'768;
constexpr std::size_t kBlocksPerRound = 64;
// What it costs to look for strays, against following a row to its region's heirs.
constexpr std::size_t kChecksPerDetour = 8;
// Clients' memory is finite too. Beyond this, a refused row fails at once.
constexpr std::int64_t kMostWaitingRows = 4'000'000;

std::vector<TableNames> names_of_tables(const Cluster& cluster) {
  std::vector<TableNames> tables;
  for (const Table& table : cluster.tables()) {
    if (table.definition->is_system) continue;
    TableNames& names = tables.emplace_back(TableNames{table.definition->name});
    for (const FamilySettings& family : table.definition->settings.families)
      names.families.push_back(family.name);
  }
  return tables;
}

template <class Row>
std::span<Row> due_by(std::span<Row> rows, Time time) {
  if (rows.empty() || rows.back().time <= time) return rows;
  return {rows.begin(), std::ranges::upper_bound(rows, time, {}, &Row::time)};
}

}  // namespace

Replay::Replay(const WorkloadSpec& workload, Time end, Cluster& cluster, SampleBudget& budget)
    : table_(workload.trace->playback.has_table ? std::optional(workload.shape.table)
                                                : std::nullopt),
      end_(end),
      cluster_(cluster),
      budget_(budget),
      senders_(kLanes, {RowWriter(workload, cluster, budget)}),
      feed_(PlayedTrace(workload, end, names_of_tables(cluster)), map_regions(),
            cluster.workers()) {
  waiting_.reserve(kLanes);
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    waiting_.emplace_back(cluster, senders_[lane].writer, lane);
}

std::shared_ptr<RegionMap> Replay::map_regions() {
  auto map = std::make_shared<RegionMap>(cluster_, table_);
  for (Sender& sender : senders_) sender.detours = 0;
  detours_worth_a_map_ = 1000 + map->regions();
  return map;
}

void Replay::add_waiting_writes(std::vector<double>& waiting) const {
  for (const WaitingRows& lane : waiting_) {
    for (std::size_t table = 0; table < waiting.size(); ++table)
      waiting[table] += lane.writes()[table];
  }
}

bool Replay::open_block() {
  std::unique_ptr<RoutedBlock> block = feed_.take();
  if (!block) return false;
  blocks_.push_back(std::move(block));
  return true;
}

std::span<const TraceRow> Replay::unsent_rows(const RoutedBlock& block) const {
  return block.source->live().subspan(sent_ - std::min(sent_, block.first_number));
}

Time Replay::next_time() {
  Time next = !blocks_.empty() || open_block() ? unsent_rows(*blocks_[0])[0].time : kNever;
  for (const WaitingRows& lane : waiting_) next = std::min(next, lane.next_time());
  return next;
}

void Replay::hand_on_strays(RoutedBlock& block) {
  for (std::size_t index = 0; index < kLanes; ++index) {
    const std::size_t departures = cluster_.departures()[index];
    if (std::exchange(block.departures[index], departures) == departures) continue;
    RoutedBlock::Lane& lane = block.lanes[index];
    senders_[index].detours += lane.unsent().size() / kChecksPerDetour;
    const auto unsent = lane.rows.begin() + static_cast<std::ptrdiff_t>(lane.sent);
    for (auto& [server, strays] : take_strays(lane.rows, unsent, lane.rows.end(), in_lane(index)))
      merge_strays(block.lanes[lane_of_server(server)].rows, strays, &RoutedRow::index);
  }
}

RowSource::Round Replay::begin_round(Time time) {
  Round round{time, 0};
  for (std::size_t i = 0; i < blocks_.size() || open_block(); ++i) {
    hand_on_strays(*blocks_[i]);
    const std::span<const TraceRow> rows = unsent_rows(*blocks_[i]);
    const std::size_t due = std::min(due_by(rows, time).size(), kRowsPerRound - round.rows);
    round.rows += due;
    if (due < rows.size() || i + 1 == kBlocksPerRound) {
      round.until = std::min(time, rows[std::min(due, rows.size() - 1)].time);
      break;
    }
  }
  ready_ = sent_ + round.rows;
  ++rounds_;
  std::int64_t waiting = 0;
  for (WaitingRows& lane : waiting_) {
    lane.hand_on_strays(waiting_, round.until);
    waiting += lane.size();
  }
  rows_may_wait_ = waiting < kMostWaitingRows;
  round.rows += static_cast<std::size_t>(waiting);
  return round;
}

// On the lane's own thread, as this reads its rows.
RowFetcher& Replay::fetcher_of(std::size_t lane) {
  RowFetcher& fetcher = senders_[lane].fetcher;
  if (std::exchange(senders_[lane].round, rounds_) == rounds_) return fetcher;
  fetcher.clear();
  for (const auto& block : blocks_) {
    if (block->first_number >= ready_) break;
    const std::span<RoutedRow> rows = block->lanes[lane].unsent();
    const std::uint64_t ready = ready_ - block->first_number;
    const auto end = ready >= block->source->live().size()
                         ? rows.end()
                         : std::ranges::lower_bound(rows, ready, {}, &RoutedRow::index);
    fetcher.add(block->lanes[lane], static_cast<std::size_t>(end - rows.begin()));
  }
  return fetcher;
}

Time Replay::next_ready(std::size_t lane) {
  const std::span<RoutedRow> rows = fetcher_of(lane).rows();
  return std::min(rows.empty() ? kNever : rows[0].time, waiting_[lane].next_time());
}

void Replay::send_until(std::size_t lane, Time time) {
  RowFetcher& fetcher = fetcher_of(lane);
  for (std::span<RoutedRow> rows; !(rows = due_by(fetcher.rows(), time)).empty();) {
    send(lane, rows);
    fetcher.drop(rows.size());
  }
  waiting_[lane].retry_until(time);
  senders_[lane].writer.tell_budget();
}

void Replay::send(std::size_t lane, std::span<RoutedRow> rows) {
  RowWriter& writer = senders_[lane].writer;
  WaitingRows& waiting = waiting_[lane];
  while (!rows.empty()) {
    rows = rows.subspan(writer.put_on_tabs(due_by(rows, waiting.next_time() - 1)));
    if (rows.empty()) return;
    RoutedRow& row = rows.front();
    if (waiting.next_time() <= row.time) {
      waiting.retry_until(row.time);
      continue;
    }
    if (follow_heirs(row)) {
      ++senders_[lane].detours;
      continue;
    }
    assert(lane_of_server(row.region->server->index()) == lane);
    if (!writer.offer(row)) waiting.add(row, rows_may_wait_);
    rows = rows.subspan(1);
  }
}

void Replay::end_round(Time time) {
  while (sent_ < ready_) {
    const std::span<const TraceRow> unsent = unsent_rows(*blocks_[0]);
    const std::span<const TraceRow> sent =
        due_by(unsent.first(std::min<std::size_t>(unsent.size(), ready_ - sent_)), time);
    if (RowSample* sample = cluster_.row_sample()) {
      for (const TraceRow& row : sent) {
        if (!row.continues_write) sample->offer(row.time, row.table, row.key());
      }
    }
    sent_ += sent.size();
    if (sent.size() < unsent.size()) break;
    feed_.give_back(std::move(blocks_[0]));
    blocks_.pop_front();
  }
  std::size_t detours = 0;
  for (const Sender& sender : senders_) detours += sender.detours;
  if (detours > detours_worth_a_map_) feed_.route_by(map_regions());
  budget_.enforce(cluster_.workers(), [this] {
    cluster_.for_each_server([](RegionServer& server) {
      for (Region* region : server.regions()) {
        server.intake().settle_tabs(*region);
        // Thinning makes a part forget that it has seen repeats.
        for (RowTab& tab : region->tabs) tab.knows_of_repeats = false;
      }
    });
  });
}

std::vector<std::string> Replay::warnings() {
  if (cluster_.now() < end_) return {};
  while (feed_.take()) {
  }
  return feed_.trace().warnings();
}

}  // namespace splitsim
