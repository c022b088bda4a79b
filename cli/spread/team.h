#pragma once

// How the processes under mpirun share a batch. The first leads: it hands out tasks as the others
// ask, and takes their results.
#include <functional>
#include <optional>

#include "cli/running/runner.h"
#include "cli/spread/packing.h"
#include "cli/spread/peers.h"

namespace splitsim {

// The lead throws an InputError if another process has other inputs.
void agree_on_study(Peers& peers, const Fingerprint& fingerprint);

// Returns once every other process has been told that no task is left, and has delivered.
void lead_batch(Peers& peers, const std::function<std::optional<std::size_t>()>& next,
                const std::function<void(Record)>& take);

void follow_batch(Peers& peers, const std::vector<Task>& tasks, int jobs, std::uint32_t batch);

}  // namespace splitsim
