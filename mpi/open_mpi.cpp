// The Peers of Open MPI, as a library of its own.
#include <mpi.h>

#include <chrono>
#include <limits>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#include "cli/spread/peers.h"

namespace splitsim {
namespace {

class OpenMpi final : public Peers {
 public:
  OpenMpi() {
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void send(int to, std::string_view bytes) override {
    if (bytes.size() > std::numeric_limits<int>::max())
      throw std::runtime_error("a run's result is over 2 GB, which MPI cannot send");
    MPI_Request request = MPI_REQUEST_NULL;
    wait_until([&](int& done) {
      if (request == MPI_REQUEST_NULL)
        MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_CHAR, to, 0, MPI_COMM_WORLD,
                  &request);
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    });
  }

  std::pair<int, std::string> receive(int from) override {
    MPI_Status status{};
    std::string bytes;
    wait_until([&](int& arrived) {
      MPI_Iprobe(from == kAny ? MPI_ANY_SOURCE : from, 0, MPI_COMM_WORLD, &arrived, &status);
      if (arrived == 0) return;
      int length = 0;
      MPI_Get_count(&status, MPI_CHAR, &length);
      bytes.resize(length);
      MPI_Recv(bytes.data(), length, MPI_CHAR, status.MPI_SOURCE, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
    });
    return {status.MPI_SOURCE, std::move(bytes)};
  }

  void part() override { MPI_Finalize(); }

 private:
  // MPI's own waits spin, and would take a core from the runs.
  template <class Poll>
  void wait_until(Poll poll) {
    constexpr int kPollsBetweenNaps = 4;
    for (int done = 0, polls = 1; done == 0; ++polls) {
      if (polls % kPollsBetweenNaps == 0)
        std::this_thread::sleep_for(std::chrono::microseconds(250));
      const std::scoped_lock lock(mutex_);
      poll(done);
    }
  }

  int rank_ = 0;
  int size_ = 1;
  std::mutex mutex_;
};

}  // namespace
}  // namespace splitsim

extern "C" splitsim::Peers* splitsim_make_peers() { return new splitsim::OpenMpi(); }
