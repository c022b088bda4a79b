#pragma once

// The processes that mpirun started. Their library is loaded only then, so that no other run needs
// MPI.
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace splitsim {

// Any thread may call it.
class Peers {
 public:
  static constexpr int kAny = -1;

  virtual ~Peers() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual void send(int to, std::string_view bytes) = 0;
  // Waits for a message, and gives its sender too.
  virtual std::pair<int, std::string> receive(int from) = 0;
  // Once all have done their part. A process that ends without this makes mpirun end the others.
  virtual void part() = 0;
};

// Null unless mpirun started several processes.
std::unique_ptr<Peers> join_peers();

// The cores that this process may use, shared evenly with its peers on this machine.
int own_cores();

}  // namespace splitsim
