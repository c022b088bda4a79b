#pragma once

namespace splitsim {

class Cluster;

// Something that looks at or acts on the cluster from outside, as a chore or an operator does.
class Actor {
 public:
  virtual ~Actor() = default;

  // Called once at time 0. The actor goes on through Cluster::at().
  virtual void start(Cluster& cluster) = 0;
};

}  // namespace splitsim
