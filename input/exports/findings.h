#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/text.h"

namespace splitsim {

// Keeps the first few findings on each topic, and counts the rest.
class Findings {
 public:
  // `topic` is a noun such as "gap".
  template <class Describe>
  void add(std::string_view topic, Describe describe) {
    if (++counts_[topic] <= kShown) texts_.push_back(std::string(topic) + ": " + describe());
  }

  std::vector<std::string> texts() const {
    std::vector<std::string> all = texts_;
    for (const auto& [topic, count] : counts_) {
      if (count > kShown)
        all.push_back(std::string(topic) + ": and " + print_count(count - kShown) + " more");
    }
    return all;
  }

 private:
  static constexpr int kShown = 10;

  std::map<std::string_view, int> counts_;
  std::vector<std::string> texts_;
};

}  // namespace splitsim
