#pragma once

#include <memory>

#include "policies/balancer/balancer_settings.h"
#include "sim/actor.h"

namespace splitsim {

// The Master's balancer chore: decides whether to balance, plans, and paces the moves.
std::unique_ptr<Actor> make_balancer(const BalancerSettings& settings);

}  // namespace splitsim
