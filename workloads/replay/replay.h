#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/scenario.h"
#include "sim/cluster.h"
#include "workloads/replay/row_fetcher.h"
#include "workloads/replay/row_writer.h"
#include "workloads/replay/trace_feed.h"
#include "workloads/replay/waiting_rows.h"

namespace splitsim {

// The clients of a trace: they route each row to its region, and retry those that are refused.
class Replay final : public RowSource {
 public:
  Replay(const WorkloadSpec& workload, Time end, Cluster& cluster, SampleBudget& budget);

  Time next_time() override;
  Round begin_round(Time time) override;
  Time next_ready(std::size_t lane) override;
  void send_until(std::size_t lane, Time time) override;
  void end_round(Time time) override;
  void add_waiting_writes(std::vector<double>& waiting) const override;

  // What the user should know of the trace, once the run has ended.
  std::vector<std::string> warnings();

 private:
  struct alignas(64) Sender {
    RowWriter writer;
    RowFetcher fetcher;
    std::size_t round = 0;    // the last for which the fetcher was filled
    std::size_t detours = 0;  // through replaced regions, since the last map
  };

  bool open_block();
  std::span<const TraceRow> unsent_rows(const RoutedBlock& block) const;
  RowFetcher& fetcher_of(std::size_t lane);
  void send(std::size_t lane, std::span<RoutedRow> rows);
  void hand_on_strays(RoutedBlock& block);
  std::shared_ptr<RegionMap> map_regions();

  std::optional<int> table_;  // unless rows name their own
  Time end_;
  Cluster& cluster_;
  SampleBudget& budget_;
  std::vector<Sender> senders_;       // by lane
  std::vector<WaitingRows> waiting_;  // by lane
  bool rows_may_wait_ = true;
  std::size_t detours_worth_a_map_ = 0;
  TraceFeed feed_;
  std::deque<std::unique_ptr<RoutedBlock>> blocks_;  // with unsent rows
  std::size_t rounds_ = 0;
  std::uint64_t sent_ = 0;   // the rows sent in earlier rounds
  std::uint64_t ready_ = 0;  // those, and the ones that are ready in this round
};

}  // namespace splitsim
