// Finds the fewest servers with which none ever holds more than 20 of a scenario's regions.
#include <splitsim/simulation.h>

#include <iostream>

int main(int count, char** words) try {
  if (count != 2) throw splitsim::InputError({}, "usage: servers_needed SCENARIO");
  for (int servers = 1; servers <= 100; ++servers) {
    const splitsim::Simulation simulation(
        words[1], {.set = {"cluster.servers=" + std::to_string(servers)}, .runs = 3});
    if (simulation.figure("most_regions_per_server") <= 20) {
      std::cout << servers << " servers\n\n" << simulation.text();
      return 0;
    }
  }
  std::cout << "more than 100 servers\n";
  return 1;
} catch (const splitsim::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
