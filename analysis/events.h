// What several readers make of one event.

#pragma once

#include <algorithm>
#include <string_view>

#include "sim/event.h"

namespace splitsim {

inline const Key& key_of_split(const Event& split) { return split.related.back()->range.start; }

// A refused split's reason, without why the split was wanted.
inline std::string_view blocker_in(const Event& refusal) {
  return std::string_view(refusal.reason)
      .substr(refusal.reason.find(kBeforeBlocker) + kBeforeBlocker.size());
}

// Fresh daughters are refused for a while after every split, so a wait this short is no news.
constexpr bool is_routine_wait(Time wait, Time run_duration) {
  return wait < std::min(15 * kMinute, run_duration / 5);
}

}  // namespace splitsim
