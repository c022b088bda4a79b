#include "policies/presplit.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "analysis/output/plan_files.h"
#include "cli/command.h"
#include "cli/program/options.h"
#include "cli/program/output.h"
#include "cli/tuning/extra_cuts.h"
#include "input/key_file.h"
#include "input/limits.h"
#include "input/salt.h"
#include "policies/quantiles.h"

namespace splitsim {
namespace {

void refuse_options(const Arguments& arguments, std::initializer_list<const char*> names,
                    const std::string& cause) {
  for (const char* name : names) {
    if (arguments.has(name)) throw InputError({std::string("--") + name}, cause);
  }
}

void cut_new_table(const Arguments& arguments) {
  const std::string algorithm =
      lower_case(arguments.text("algorithm").value_or(arguments.has("keys") ? "quantile" : ""));
  const auto regions = arguments.integer("regions", 1, limits::kRegions);
  const auto servers = arguments.integer("servers", 1, limits::kServers);
  if (algorithm.empty() || !regions)
    throw InputError(
        {},
        "presplit needs --algorithm and --regions, or a scenario; see splitsim presplit --help");
  refuse_options(arguments, {"set", "seed"}, "this is only for a scenario");
  const PresplitRequest request{algorithm,
                                static_cast<int>(*regions),
                                key_option(arguments, "first"),
                                key_option(arguments, "last"),
                                {}};
  std::vector<std::string> warnings;
  std::optional<KeyWeights> sample;
  if (const auto path = arguments.text("keys"))
    sample.emplace(read_all_weighted_keys(
        {*path, {"--keys"}}, arguments.has("escaped"), warnings,
        static_cast<int>(arguments.integer("salt", 0, kMostSaltBuckets).value_or(0))));
  const bool by_sample = sample && algorithm == "quantile";
  if (by_sample)
    refuse_options(arguments, {"first", "last"},
                   "the quantile algorithm takes its bounds from the keys");
  const std::vector<Key> keys = by_sample ? sample->quantiles(request.regions) : presplit(request);

  const auto made = static_cast<double>(keys.size() + 1);
  if (made < request.regions)
    warnings.push_back(fmt::format("the file has only {}, so there are no more regions than that",
                                   counted(made, "distinct key")));
  if (const auto [key, share] = sample ? sample->heaviest() : std::pair<Key, double>();
      share * made > 1 + 1e-9) {
    warnings.push_back(
        fmt::format("the key '{}' alone has {} of the weight, more than a region's share, and no "
                    "split divides a row",
                    print_key(key), print_percent(share)));
  }
  if (servers && made < static_cast<double>(2 * *servers)) {
    warnings.push_back(
        fmt::format("{} on {} is below two a server: a region alone on its server splits at twice "
                    "the flush size under the default policy",
                    counted(made, "region"), counted(static_cast<double>(*servers), "server")));
  }
  print_result(to_splits_file(keys));
  print_warnings(warnings);
  const double largest = sample ? sample->largest_share(keys) : largest_share_of_even_keys(request);
  print_note(
      fmt::format("{}; the largest is expected to take {:.3g}% of {}, where {:.3g}% would be even.",
                  counted(made, "region"), 100 * largest,
                  sample ? "the given keys" : "evenly spread keys", 100 / made));
  print_note(fmt::format("Save this output as splits.txt, and in HBase's shell:\n  create {}, {}{}",
                         ruby_string(arguments.text("table").value_or("TABLE")),
                         ruby_string(arguments.text("family").value_or("d")),
                         keys.empty() ? "" : ", SPLITS_FILE => 'splits.txt'"));
}

void cut_existing_table(const std::string& path, const Arguments& arguments) {
  refuse_options(
      arguments,
      {"algorithm", "regions", "keys", "escaped", "salt", "first", "last", "servers", "family"},
      "with a scenario, the cuts follow from its regions and bulk loads");
  const Scenario scenario = read_scenario(path, arguments.all("set"));
  const auto name = arguments.text("table");
  const int first_loaded = scenario.loads.empty() ? 0 : scenario.loads[0].shape.table;
  if (!name && std::ranges::any_of(scenario.loads, [&](const BulkLoadSpec& load) {
        return load.shape.table != first_loaded;
      })) {
    throw InputError({"--table"}, "the scenario loads several tables; name one");
  }
  const int table = table_option(arguments, scenario).value_or(first_loaded);
  const auto seed = arguments.integer("seed", 0, std::numeric_limits<std::int64_t>::max());
  const ExtraCuts plan =
      plan_extra_cuts(scenario, table, seed ? static_cast<std::uint64_t>(*seed) : scenario.seed);

  print_result(to_splits_file(plan.keys));
  print_note(
      fmt::format("{} to the table's {} keep present plus loaded bytes at {} a region or less; its "
                  "lowest threshold is {}.",
                  counted(static_cast<double>(plan.keys.size()), "extra cut"),
                  counted(static_cast<double>(plan.regions_before), "region"),
                  print_bytes(plan.largest_bytes), print_bytes(plan.threshold)));
  if (plan.largest_bytes > plan.threshold)
    print_warnings(
        {"some rows are too large for any cut to bring their region under the threshold"});
  if (plan.keys.empty()) return;
  if (!plan.takes) return print_warnings({"the cuts cannot be applied: " + plan.obstacle});
  const Time lead = (*plan.takes + *plan.takes / 4) / kMinute * kMinute + kMinute;
  print_note(
      fmt::format("At {} every {}, which stays short of a storm, applying them takes {}. With a "
                  "quarter to spare, start {} before the files are prepared at {}{}.",
                  counted(plan.budget, "cut"), print_duration(plan.every),
                  print_duration(*plan.takes), print_duration(lead), print_duration(plan.needed_by),
                  lead > plan.needed_by ? ", which is sooner than this scenario allows" : ""));
  print_note(fmt::format(
      "To try it, save this output as cuts.txt and add:\n  [[action]]\n  at = \"{}\"\n  do = "
      "\"apply_splits\"\n  table = {}\n  splits_file = \"cuts.txt\"\n  budget = {}\n  every = "
      "\"{}\"",
      print_duration(std::max<Time>(0, plan.needed_by - lead)),
      in_quotes(scenario.tables[table].descriptor.name), plan.budget, print_duration(plan.every)));
}

Outcome cut(const Arguments& arguments) {
  const std::vector<std::string> operands = arguments.operands();
  if (operands.size() > 1) throw InputError({}, "presplit takes at most one scenario file");
  operands.empty() ? cut_new_table(arguments) : cut_existing_table(operands[0], arguments);
  return Outcome::kDone;
}

}  // namespace

const Command kPresplitCommand = {
    "presplit",
    "[SCENARIO]",
    "Print split keys for a new table, or extra cuts before a scenario's bulk load.",
    {
        {"algorithm", "NAME", "hex, decimal, uniform, range, base64 or quantile."},
        {"regions", "N", "How many regions to make."},
        {"keys", "FILE",
         "A sample of real keys, one a line, each with a tab and a weight if you like. quantile "
         "needs it; the others are judged by it."},
        {"escaped", nullptr, "The keys in that file use \\xHH."},
        {"salt", "N", "Salt those keys with N buckets, as a workload's `salt` does."},
        {"first", "KEY", "The lowest key, for hex, decimal, uniform and range."},
        {"last", "KEY", "The highest key."},
        {"servers", "N", "Warn if there are too few regions for N servers."},
        {"table", "NAME", "The table to cut, or to name in the create statement."},
        {"family", "NAME", "The family for that statement. Default: d."},
        {"set", "PATH=VALUE", "Change a value of the scenario, as for run."},
        {"seed", "N", "Seed the scenario with N."},
    },
    cut};

}  // namespace splitsim
