#pragma once

// Decides where each run of a command is made: here, in another shard, by another process under
// mpirun, or not at all as a store has it. The results are the same in every case.
#include <deque>
#include <memory>
#include <optional>

#include "cli/program/arguments.h"
#include "cli/running/runner.h"
#include "cli/spread/peers.h"
#include "cli/spread/run_store.h"

namespace splitsim {

// Thrown in a process that has made its share, and leaves the result to another.
struct ShareDone {};

class Spreader {
 public:
  Spreader(const Arguments& arguments, int jobs);

  // False in the processes that only help under mpirun.
  bool leads() const { return !peers_ || peers_->rank() == 0; }

  // Gives the trials all their runs. Every process must come with the same batches, and the last
  // one must say so; it may be empty. Shards divide only the first.
  void run(std::deque<Trial>& trials, const std::vector<InputFile>& inputs, bool is_last);

 private:
  void begin(const Fingerprint& fingerprint);
  void gather(const Fingerprint& fingerprint, const std::vector<Task>& tasks);
  void lead(const std::vector<Task>& tasks, bool is_last);
  void follow(const std::vector<Task>& tasks, bool is_last);

  const Arguments& arguments_;
  int jobs_;
  std::optional<Shard> shard_;
  std::unique_ptr<Peers> peers_;
  std::optional<RunStore> store_;
  std::uint32_t batch_ = 0;
};

}  // namespace splitsim
