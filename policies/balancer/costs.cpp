#include "policies/balancer/costs.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace splitsim {
namespace {

Skew skew_of(const std::vector<Weight>& weights, double Weight::*quantity, std::size_t servers,
             Version version) {
  std::vector<double> by_server(servers);
  for (const Weight& weight : weights) by_server[weight.server] += weight.*quantity;
  return {std::move(by_server), version >= Version{2, 4}};
}

}  // namespace

Skew::Skew(std::vector<double> by_server, bool squares)
    : values_(std::move(by_server)), squares_(squares) {
  const auto servers = static_cast<double>(values_.size());
  const double total = std::accumulate(values_.begin(), values_.end(), 0.0);
  mean_ = total / servers;
  for (const double value : values_) sum_ += term(value);
  const double above = std::floor(std::fmod(total, servers));
  least_ = distance(above * term(std::ceil(mean_)) + (servers - above) * term(std::floor(mean_)));
  most_ = distance(term(total) + (servers - 1) * term(0));
}

double Skew::term(double value) const {
  return squares_ ? (value - mean_) * (value - mean_) : std::abs(value - mean_);
}

double Skew::distance(double sum) const { return squares_ ? std::sqrt(std::max(0.0, sum)) : sum; }

void Skew::move(std::size_t from, std::size_t to, double amount) {
  sum_ -= term(values_[from]) + term(values_[to]);
  sum_ += term(values_[from] -= amount) + term(values_[to] += amount);
}

double Skew::cost() const {
  return most_ <= least_ + 1e-9
             ? 0
             : std::clamp((distance(sum_) - least_) / (most_ - least_), 0.0, 1.0);
}

Costs::Costs(const std::vector<Weight>& weights, std::size_t servers,
             const BalancerSettings& settings)
    : settings_(settings),
      counts_(skew_of(weights, &Weight::regions, servers, settings.version)),
      writes_(skew_of(weights, &Weight::writes, servers, settings.version)),
      sizes_(skew_of(weights, &Weight::megabytes, servers, settings.version)) {
  std::vector<std::vector<double>> by_table;
  for (const Weight& weight : weights) {
    if (weight.table >= by_table.size())
      by_table.resize(weight.table + 1, std::vector<double>(servers));
    by_table[weight.table][weight.server] += weight.regions;
    regions_ += weight.regions;
    megabytes_ += weight.megabytes;
    remote_megabytes_ += weight.remote_megabytes;
  }
  for (std::vector<double>& counts : by_table) {
    tables_.emplace_back(std::move(counts), settings.version >= Version{2, 4});
    table_terms_ += table_term(tables_.size() - 1);
  }
}

// Before 2.3, only each table's largest count on one server mattered.
double Costs::table_term(std::size_t table) const {
  return settings_.version >= Version{2, 3} ? tables_[table].cost()
                                            : std::ranges::max(tables_[table].by_server());
}

double Costs::table_cost() const {
  if (settings_.version >= Version{2, 3}) return table_terms_;
  const double even = regions_ / static_cast<double>(counts().size());
  return regions_ > even ? std::clamp((table_terms_ - even) / (regions_ - even), 0.0, 1.0) : 0;
}

void Costs::move(const Weight& region, std::size_t from, std::size_t to) {
  counts_.move(from, to, 1);
  writes_.move(from, to, region.writes);
  sizes_.move(from, to, region.megabytes);
  table_terms_ -= table_term(region.table);
  tables_[region.table].move(from, to, 1);
  table_terms_ += table_term(region.table);
}

double Costs::total() const {
  return settings_.count_weight * counts_.cost() + settings_.table_weight * table_cost() +
         settings_.write_weight * writes_.cost() + settings_.size_weight * sizes_.cost();
}

// Another server holds a block only if one of its other replicas happens to be there.
double Costs::cost_of_remote_megabyte() const {
  constexpr double kOtherReplicas = 2;
  const double lost_share =
      std::max(0.0, 1 - kOtherReplicas / static_cast<double>(counts().size() - 1));
  return megabytes_ > 0 ? settings_.locality_weight * lost_share / megabytes_ : 0;
}

// In single precision, as HBase does it.
bool Costs::is_sloppy() const {
  const auto [fewest, most] = std::ranges::minmax(counts());
  const float mean = static_cast<float>(regions_) / static_cast<float>(counts().size());
  return settings_.slop >= 0 && (most > std::ceil(mean * (1 + settings_.slop)) ||
                                 fewest < std::floor(mean * (1 - settings_.slop)));
}

bool Costs::needs_balance() const {
  if (counts().size() < 2) return false;
  const Version version = settings_.version;
  const auto [fewest, most] = std::ranges::minmax(counts());
  const bool tests_idleness = version == Version{1, 7} || version >= Version{2, 3};
  if (tests_idleness && fewest == 0 && most > 1) return true;
  if (settings_.simple || version < Version{1, 4}) return is_sloppy();
  const double cost = total() + remote_megabytes_ * cost_of_remote_megabyte();
  return (version >= Version{2, 5} && is_sloppy()) ||
         (cost > 0 && cost / settings_.total_weight >= settings_.least_cost);
}

}  // namespace splitsim
