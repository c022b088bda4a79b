#include "cli/spread/peers.h"

#include <dlfcn.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "sim/base/input_error.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

int count_in(const char* variable) {
  const char* text = std::getenv(variable);
  return static_cast<int>(
      std::clamp<std::int64_t>(to_integer(text != nullptr ? text : "").value_or(1), 1, 1'000'000));
}

}  // namespace

std::unique_ptr<Peers> join_peers() {
  if (count_in("OMPI_COMM_WORLD_SIZE") == 1) return nullptr;
  // Open MPI's own components need its symbols to be global.
  void* library = dlopen("libsplitsim_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* make = library != nullptr ? dlsym(library, "splitsim_make_peers") : nullptr;
  if (make == nullptr)
    throw InputError({},
                     std::string("to run under mpirun, build splitsim with -DSPLITSIM_MPI=ON (") +
                         dlerror() + ")");
  return std::unique_ptr<Peers>(reinterpret_cast<Peers* (*)()>(make)());
}

int own_cores() {
  const int share = static_cast<int>(std::thread::hardware_concurrency()) /
                    count_in("OMPI_COMM_WORLD_LOCAL_SIZE");
  cpu_set_t allowed;
  return std::max(1, sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? std::min(share, CPU_COUNT(&allowed))
                         : share);
}

}  // namespace splitsim
