#pragma once

#include <vector>

#include "sim/base/time.h"
#include "sim/settings/server_settings.h"

namespace splitsim {

// A stream's writes that a region refused, waiting in their clients' back-off. They are kept as a
// few cohorts, each sent evenly over a stretch of time, so a long outage costs no more than a short
// one: nothing happens while the region refuses, and arithmetic says what returns once it accepts.
class Backlog {
 public:
  bool empty() const { return cohorts_.empty(); }
  double writes() const;
  Time first_sent() const { return cohorts_.front().first_sent; }

  void add(Time first_sent, Time last_sent, double writes);
  // Takes on `share` of another region's writes.
  void add(const Backlog& other, double share);

  // For a region that refuses: removes and counts the writes whose last retry came before `now`.
  double take_failed(const ClientSettings& client, Time now);

  // For a region that has accepted since `since`: the writes that retry by `time` and are not
  // taken.
  double returning(const ClientSettings& client, Time since, Time time) const;
  // Takes `share` of those.
  void take_returning(const ClientSettings& client, Time since, Time time, double share);
  // The region refuses again. Which writes of a cohort were taken is forgotten.
  void pause();

 private:
  struct Cohort {
    Time first_sent;
    Time last_sent;
    double writes;
    double taken_share = 0;

    double returning_share(const ClientSettings& client, Time since, Time time) const;
  };

  std::vector<Cohort> cohorts_;  // by `first_sent`
};

}  // namespace splitsim
