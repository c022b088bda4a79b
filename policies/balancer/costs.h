// The costs that HBase's stochastic balancer weighs, kept up to date as regions are tried
// elsewhere.
#pragma once

#include <cstddef>
#include <vector>

#include "policies/balancer/balancer_settings.h"

namespace splitsim {

// How unevenly a quantity is spread over the servers: 0 at best, and 1 with all on one.
class Skew {
 public:
  // Releases before 2.4 sum distances from the mean, and later ones their squares.
  Skew(std::vector<double> by_server, bool squares);

  void move(std::size_t from, std::size_t to, double amount);
  double cost() const { return cost_; }
  // As move() would leave it.
  double cost_after(std::size_t from, std::size_t to, double amount) const;
  const std::vector<double>& by_server() const { return values_; }

 private:
  double term(double value) const;
  double distance(double sum) const;
  double sum_after(std::size_t from, std::size_t to, double amount) const;
  double cost_of(double sum) const;

  std::vector<double> values_;
  bool squares_;
  double mean_;
  double sum_ = 0;
  double least_;
  double scale_;
  double cost_;
};

// What a region, or all the regions of one table on one server, weigh.
struct Weight {
  std::size_t server;
  std::size_t table;  // numbered without gaps
  double regions;
  double writes;
  double megabytes;
  double remote_megabytes = 0;  // in files that another server wrote
};

// One region goes from a server to another, and perhaps a second comes back.
struct Trade {
  std::size_t from;
  std::size_t to;
  const Weight* given;
  const Weight* returned;  // or null
};

class Costs {
 public:
  Costs(const std::vector<Weight>& weights, std::size_t servers, const BalancerSettings& settings);

  // Whether HBase would search for a better placement.
  bool needs_balance() const;

  void move(const Weight& region, std::size_t from, std::size_t to);
  // The weighted sum, without the costs of moving.
  double total() const;
  // The same if the trade were made. Nearly all that are tried are not.
  double total_after(const Trade& trade) const;
  // The weighted cost of one megabyte that is not on the server that wrote it.
  double cost_of_remote_megabyte() const;
  double count_cost() const { return counts_.cost(); }
  double other_costs() const {
    return table_cost(table_terms_) + 2 * writes_.cost() + sizes_.cost();
  }
  const std::vector<double>& counts() const { return counts_.by_server(); }

 private:
  double table_term(std::size_t table) const;
  double change_of_table_term(std::size_t table, std::size_t from, std::size_t to) const;
  double table_cost(double terms) const;
  double weigh(double counts, double table_terms, double writes, double sizes) const;
  bool is_sloppy() const;

  const BalancerSettings& settings_;
  bool skews_by_table_;  // before 2.3, only each table's largest count on one server mattered
  Skew counts_;
  Skew writes_;
  Skew sizes_;
  std::vector<Skew> tables_;
  double regions_ = 0;
  double megabytes_ = 0;
  double remote_megabytes_ = 0;
  double table_terms_ = 0;
};

}  // namespace splitsim
