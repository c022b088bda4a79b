#pragma once

// What happened to the regions that held one key, and what keeps the last from splitting.
#include <map>

#include "analysis/study.h"

namespace splitsim {

// The life of one region.
struct Chapter {
  RegionRef region;
  const Event* origin = nullptr;     // null for one that was there at time 0
  std::vector<const Event*> events;  // in the order that they began, up to the one that ended it
  std::map<std::string_view, Output> flushes;  // by trigger
  Output compactions;
};

// It refers to its study.
struct Story {
  const Study& study;
  int table;
  Key key;
  std::vector<Chapter> chapters;   // the oldest ancestor first
  std::vector<std::string> needs;  // before the last region can split
  std::vector<std::string> remedies;
  std::vector<const EffectiveSetting*> settings;

  const RunResult& run() const { return study.runs.front(); }
};

// The study's first run must be whole, and have followed this key.
Story tell_story(const Study& study, int table, Key key);

}  // namespace splitsim
