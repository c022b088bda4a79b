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
  const double most = distance(term(total) + (servers - 1) * term(0));
  scale_ = most <= least_ + 1e-9 ? 0 : 1 / (most - least_);
  cost_ = cost_of(sum_);
}

double Skew::term(double value) const {
  return squares_ ? (value - mean_) * (value - mean_) : std::abs(value - mean_);
}

double Skew::distance(double sum) const { return squares_ ? std::sqrt(std::max(0.0, sum)) : sum; }

inline double Skew::sum_after(std::size_t from, std::size_t to, double amount) const {
  return sum_ - (term(values_[from]) + term(values_[to])) +
         (term(values_[from] - amount) + term(values_[to] + amount));
}

inline double Skew::cost_of(double sum) const {
  return std::min(1.0, std::max(0.0, (distance(sum) - least_) * scale_));
}

double Skew::cost_after(std::size_t from, std::size_t to, double amount) const {
  return cost_of(sum_after(from, to, amount));
}

void Skew::move(std::size_t from, std::size_t to, double amount) {
  sum_ = sum_after(from, to, amount);
  cost_ = cost_of(sum_);
  values_[from] -= amount;
  values_[to] += amount;
}

Costs::Costs(const std::vector<Weight>& weights, std::size_t servers,
             const BalancerSettings& settings)
    : settings_(settings),
      skews_by_table_(settings.version >= Version{2, 3}),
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

double Costs::table_term(std::size_t table) const {
  return skews_by_table_ ? tables_[table].cost() : std::ranges::max(tables_[table].by_server());
}

double Costs::change_of_table_term(std::size_t table, std::size_t from, std::size_t to) const {
  if (skews_by_table_) return tables_[table].cost_after(from, to, 1) - tables_[table].cost();
  const std::vector<double>& counts = tables_[table].by_server();
  double largest = counts[to] + 1;
  for (std::size_t server = 0; server < counts.size(); ++server)
    largest = std::max(largest, counts[server] - (server == from ? 1 : 0));
  return largest - table_term(table);
}

double Costs::table_cost(double terms) const {
  if (skews_by_table_) return terms;
  const double even = regions_ / static_cast<double>(counts().size());
  return regions_ > even ? std::clamp((terms - even) / (regions_ - even), 0.0, 1.0) : 0;
}

void Costs::move(const Weight& region, std::size_t from, std::size_t to) {
  counts_.move(from, to, 1);
  writes_.move(from, to, region.writes);
  sizes_.move(from, to, region.megabytes);
  table_terms_ -= table_term(region.table);
  tables_[region.table].move(from, to, 1);
  table_terms_ += table_term(region.table);
}

double Costs::weigh(double counts, double table_terms, double writes, double sizes) const {
  return settings_.count_weight * counts + settings_.table_weight * table_cost(table_terms) +
         settings_.write_weight * writes + settings_.size_weight * sizes;
}

double Costs::total() const {
  return weigh(counts_.cost(), table_terms_, writes_.cost(), sizes_.cost());
}

double Costs::total_after(const Trade& trade) const {
  const auto [from, to, given, returned] = trade;
  if (returned == nullptr) {
    return weigh(counts_.cost_after(from, to, 1),
                 table_terms_ + change_of_table_term(given->table, from, to),
                 writes_.cost_after(from, to, given->writes),
                 sizes_.cost_after(from, to, given->megabytes));
  }
  const double table_change = given->table == returned->table
                                  ? 0
                                  : change_of_table_term(given->table, from, to) +
                                        change_of_table_term(returned->table, to, from);
  return weigh(counts_.cost(), table_terms_ + table_change,
               writes_.cost_after(from, to, given->writes - returned->writes),
               sizes_.cost_after(from, to, given->megabytes - returned->megabytes));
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
