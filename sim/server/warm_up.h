#pragma once

#include <span>

namespace splitsim {

struct Region;

// Fetches into the cache what flushing and compacting these regions will touch. A large cluster's
// regions have left the cache by their next event, and waiting for each line in turn would take
// longer than all the rest of the work.
void warm_up(std::span<Region* const> regions, bool with_contents);

}  // namespace splitsim
