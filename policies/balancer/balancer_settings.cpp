#include "policies/balancer/balancer_settings.h"

#include "sim/settings/server_settings.h"

namespace splitsim {

BalancerSettings read_balancer_settings(const SettingReader& site) {
  BalancerSettings settings{.version = site.version()};
  settings.period = kMillisecond * site.int32({"hbase.balancer.period", "300000",
                                               "Milliseconds between the balancer's runs."},
                                              1);
  settings.sample_period =
      kMillisecond *
      site.int32(
          {"hbase.balancer.statusPeriod", "60000",
           "Milliseconds between its samples of load. A region needs two to count as loaded."},
          1);
  settings.longest_run = from_seconds(
      static_cast<double>(site.int64_or(
          {"hbase.balancer.max.balancing", "",
           "Milliseconds after which the rest of a plan is dropped. Default: the period."},
          settings.period / kMillisecond)) /
      1000);
  settings.most_in_transition =
      site.real({"hbase.master.balancer.maxRitPercent", "1.0",
                 "The share of regions that may be in transition before a move waits."});
  const std::string name = site.text(
      {"hbase.master.loadbalancer.class", "StochasticLoadBalancer", "Or `SimpleLoadBalancer`."});
  settings.simple = simple_class_name(name) == "SimpleLoadBalancer" ||
                    simple_class_name(name) == "DefaultLoadBalancer";
  settings.by_table =
      site.flag({"hbase.master.loadbalance.bytable", "false", "Balance each table by itself."});
  settings.slop = std::min(
      1.0F, site.real({"hbase.regions.slop", "0.2",
                       "A server this share off the mean number of regions starts a run."}));

  settings.least_cost = site.real({"hbase.master.balancer.stochastic.minCostNeedBalance", "0.025",
                                   "So does a weighted mean of the costs from this on."});
  settings.count_weight = site.real({"hbase.master.balancer.stochastic.regionCountCost", "500",
                                     "The weight of uneven region counts."});
  settings.table_weight = site.real(
      {"hbase.master.balancer.stochastic.tableSkewCost", "35", "Of each table's uneven counts."});
  settings.move_weight = site.real(
      {"hbase.master.balancer.stochastic.moveCost", "7", "Of the share of regions moved."});
  settings.off_peak_move_weight = site.real(
      {"hbase.master.balancer.stochastic.moveCost.offpeak", "3", "The same in off-peak hours."});
  settings.off_peak = read_off_peak_hours(site);
  settings.locality_weight = site.real({"hbase.master.balancer.stochastic.localityCost", "25",
                                        "Of bytes moved away from their blocks."});
  settings.write_weight =
      site.real({"hbase.master.balancer.stochastic.writeRequestCost", "5", "Of uneven writes."});
  settings.write_weight += site.real(
      {"hbase.master.balancer.stochastic.memstoreSizeCost", "5", "Of uneven memstore growth."});
  settings.size_weight = site.real(
      {"hbase.master.balancer.stochastic.storefileSizeCost", "5", "Of uneven store bytes."});
  const double reads = site.real({"hbase.master.balancer.stochastic.readRequestCost", "5",
                                  "Of uneven reads, of which there are none here."});
  const double racks = site.real({"hbase.master.balancer.stochastic.rackLocalityCost", "15",
                                  "Of moves between racks, of which there is one here."});
  // These releases count the weight of replicas' cost even without replicas, and 3.0 has one more
  // cost.
  const bool counts_replicas = site.version() == Version{1, 5} || site.version() == Version{2, 0};
  const double others = (counts_replicas ? 500 : 0) + (site.version() >= Version{3, 0} ? 5 : 0);
  settings.total_weight = settings.count_weight + settings.table_weight + settings.move_weight +
                          settings.locality_weight + settings.write_weight + settings.size_weight +
                          reads + racks + others;
  settings.most_moves = site.real({"hbase.master.balancer.stochastic.maxMovePercent", "1.0",
                                   "The share of regions that one plan may move; 600 always may."});
  settings.most_steps = site.int32(
      {"hbase.master.balancer.stochastic.maxSteps", "1000000", "The most steps of a search."});
  settings.steps_per_region = site.int32({"hbase.master.balancer.stochastic.stepsPerRegion", "800",
                                          "Or this many for each region and server, if fewer."});
  return settings;
}

}  // namespace splitsim
