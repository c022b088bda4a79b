#pragma once

// The sentences of a region's story.
#include "analysis/decisions/story.h"

namespace splitsim {

// Why the region came to be, and why it has not split since.
std::string answer_of(const Story& story);
std::string threshold_of(const FollowedRegion& followed);
std::string describe(const Event& event);
std::string work_of(const Chapter& chapter);

}  // namespace splitsim
