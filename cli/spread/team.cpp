#include "cli/spread/team.h"

#include <fmt/format.h>

#include <functional>
#include <optional>

#include "cli/spread/fingerprint.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

// Any other message to the lead is a record, and is longer.
constexpr std::string_view kWantsTask = "?";
constexpr std::string_view kDone = ".";

}  // namespace

void agree_on_study(Peers& peers, const Fingerprint& fingerprint) {
  if (peers.rank() > 0) {
    peers.send(0, pack(StoreHeading{{}, fingerprint}));
    peers.receive(0);
    return;
  }
  for (int rank = 1; rank < peers.size(); ++rank) {
    if (const auto cause =
            difference(fingerprint, unpack_heading(peers.receive(rank).second).fingerprint))
      throw InputError(
          {}, fmt::format("the process of rank {} differs from the first in {}", rank, *cause));
  }
  for (int rank = 1; rank < peers.size(); ++rank) peers.send(rank, kDone);
}

void lead_batch(Peers& peers, const std::function<std::optional<std::size_t>()>& next,
                const std::function<void(Record)>& take) {
  for (int working = peers.size() - 1; working > 0;) {
    const auto [rank, message] = peers.receive(Peers::kAny);
    if (message == kDone) {
      --working;
    } else if (message == kWantsTask) {
      const std::optional<std::size_t> task = next();
      peers.send(rank, task ? std::to_string(*task) : std::string(kDone));
    } else {
      take(unpack_record(message));
    }
  }
}

void follow_batch(Peers& peers, const std::vector<Task>& tasks, int jobs, std::uint32_t batch) {
  std::mutex asking;
  const auto next = [&]() -> std::optional<std::size_t> {
    const std::scoped_lock lock(asking);
    peers.send(0, kWantsTask);
    return to_integer(peers.receive(0).second);
  };
  const auto deliver = [&](std::size_t task, const Digest& digest) {
    peers.send(0, pack(Record{batch, task, pack(digest)}));
  };
  run_tasks(tasks, jobs, {tasks.size() / peers.size() + 1, next, deliver, false});
  peers.send(0, kDone);
}

}  // namespace splitsim
