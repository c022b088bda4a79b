#include <algorithm>
#include <cmath>
#include <utility>

#include "policies/balancer/search.h"

namespace splitsim {
namespace {

std::vector<Weight> weights_of(const std::vector<MovableRegion>& regions) {
  std::vector<Weight> weights;
  weights.reserve(regions.size());
  for (const MovableRegion& region : regions) weights.push_back(region.weight);
  return weights;
}

class Descent {
 public:
  Descent(const std::vector<MovableRegion>& regions, std::size_t servers,
          const BalancerSettings& settings, bool off_peak, Random& random)
      : regions_(regions),
        costs_(weights_of(regions), servers, settings),
        random_(random),
        held_(servers) {
    for (std::size_t i = 0; i < regions.size(); ++i) held_[regions[i].weight.server].push_back(i);
    const auto count = static_cast<double>(regions.size());
    most_moves_ = std::max(600.0, std::floor(count * settings.most_moves));
    cost_per_move_ = (off_peak ? settings.off_peak_move_weight : settings.move_weight) /
                     std::min(count, most_moves_);
    cost_per_local_megabyte_ = costs_.cost_of_remote_megabyte();
    cost_ = costs_.total();
  }

  // Tries a move or a swap between two servers, and keeps it if the cost falls.
  bool step() {
    auto [giver, taker] = pick_servers();
    if (held_[giver].size() < held_[taker].size() ||
        (held_[giver].size() == held_[taker].size() && random_.below(2) == 0))
      std::swap(giver, taker);
    if (held_[giver].empty()) return false;
    const std::size_t given = random_.below(held_[giver].size());
    const bool swaps = !held_[taker].empty() && random_.below(2) == 0;
    const std::size_t taken = swaps ? random_.below(held_[taker].size()) : 0;

    const MovableRegion& going = regions_[held_[giver][given]];
    const MovableRegion* coming = swaps ? &regions_[held_[taker][taken]] : nullptr;
    Moves moves = with_move(moves_, going, giver, taker);
    if (swaps) moves = with_move(moves, *coming, taker, giver);
    const double cost = moves.cost + costs_.total_after({giver, taker, &going.weight,
                                                         swaps ? &coming->weight : nullptr});
    if (moves.count > most_moves_ || cost >= cost_ - 1e-9) return false;

    cost_ = cost;
    moves_ = moves;
    costs_.move(going.weight, giver, taker);
    if (swaps) {
      costs_.move(coming->weight, taker, giver);
      std::swap(held_[giver][given], held_[taker][taken]);
    } else {
      held_[taker].push_back(std::exchange(held_[giver][given], held_[giver].back()));
      held_[giver].pop_back();
      extremes_known_ = false;
    }
    return true;
  }

  std::vector<std::size_t> placement() const {
    std::vector<std::size_t> servers(regions_.size());
    for (std::size_t server = 0; server < held_.size(); ++server) {
      for (const std::size_t region : held_[server]) servers[region] = server;
    }
    return servers;
  }

 private:
  // The regions that are away from the server that they began on, and what that costs.
  struct Moves {
    double count = 0;
    double cost = 0;
  };

  // Each kind of step is drawn in proportion to the costs that it serves.
  std::pair<std::size_t, std::size_t> pick_servers() {
    const double for_counts = costs_.count_cost();
    if (for_counts > 0 &&
        random_.uniform() * (for_counts + costs_.other_costs() +
                             moves_.count / static_cast<double>(regions_.size())) <
            for_counts) {
      if (!std::exchange(extremes_known_, true)) find_extremes();
      return {fullest_[random_.below(fullest_.size())], emptiest_[random_.below(emptiest_.size())]};
    }
    const std::size_t first = random_.below(held_.size());
    const std::size_t second = first + 1 + random_.below(held_.size() - 1);
    return {first, second < held_.size() ? second : second - held_.size()};
  }

  void find_extremes() {
    const auto [fewest, most] = std::ranges::minmax(costs_.counts());
    fullest_.clear();
    emptiest_.clear();
    for (std::size_t server = 0; server < held_.size(); ++server) {
      if (costs_.counts()[server] == most) fullest_.push_back(server);
      if (costs_.counts()[server] == fewest) emptiest_.push_back(server);
    }
  }

  Moves with_move(Moves moves, const MovableRegion& region, std::size_t from,
                  std::size_t to) const {
    const double leaves =
        (from == region.weight.server ? 1 : 0) - (to == region.weight.server ? 1 : 0);
    moves.count += leaves;
    const double returns = (to == region.old_home ? 1 : 0) - (from == region.old_home ? 1 : 0);
    moves.cost += leaves * cost_per_move_ +
                  cost_per_local_megabyte_ *
                      (leaves * region.local_megabytes - returns * region.megabytes_at_old_home);
    return moves;
  }

  const std::vector<MovableRegion>& regions_;
  Costs costs_;
  Random& random_;
  std::vector<std::vector<std::size_t>> held_;  // by server
  std::vector<std::size_t> fullest_;
  std::vector<std::size_t> emptiest_;
  bool extremes_known_ = false;
  double most_moves_;
  double cost_per_move_;
  double cost_per_local_megabyte_;
  Moves moves_;
  double cost_;
};

}  // namespace

std::vector<std::size_t> balance_stochastically(const std::vector<MovableRegion>& regions,
                                                std::size_t servers,
                                                const BalancerSettings& settings, bool off_peak,
                                                Random& random) {
  const auto pairs = static_cast<double>(regions.size() * servers);
  const double steps = std::min(static_cast<double>(settings.most_steps),
                                pairs * static_cast<double>(settings.steps_per_region));
  const double patience = 500 + std::min(4 * pairs, 20.0 * static_cast<double>(regions.size()));
  Descent descent(regions, servers, settings, off_peak, random);
  for (std::int64_t step = 0, last_gain = 0;
       static_cast<double>(step) < std::min(steps, static_cast<double>(last_gain) + patience);
       ++step) {
    if (descent.step()) last_gain = step;
  }
  return descent.placement();
}

}  // namespace splitsim
