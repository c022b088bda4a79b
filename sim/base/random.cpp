#include "sim/base/random.h"

#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>

namespace splitsim {

Random Random::fork(std::string_view name) const {
  std::uint64_t digest = name.size();
  for (const char byte : name) digest = scramble(digest + static_cast<unsigned char>(byte));
  return fork(digest);
}

double Random::normal() { return boost::random::normal_distribution<double>()(*this); }

double Random::exponential() { return boost::random::exponential_distribution<double>()(*this); }

}  // namespace splitsim
