#pragma once

#include "analysis/decisions/story.h"

namespace splitsim {

// What an operator can do about each trouble in the story, those that stand now first.
std::vector<std::string> remedies_for(const Story& story);

}  // namespace splitsim
