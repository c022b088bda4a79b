#include "analysis/output/formats.h"
#include "cli/command.h"
#include "cli/importing/forecasts.h"
#include "cli/program/output.h"
#include "cli/running/workshop.h"

namespace splitsim {
namespace {

constexpr int kDefaultRuns = 10;

Outcome run_backtest(const Arguments& arguments) {
  if (arguments.operands().empty() || !arguments.has("to"))
    throw InputError({},
                     "backtest takes earlier exports, and later ones or a log after --to; see "
                     "splitsim backtest --help");
  Exports earlier = read_exports(arguments.operands());
  Exports later = read_exports(arguments.all("to"));
  apply_times({&earlier, &later}, arguments.all("time"));
  const ImportedScenario start(earlier);
  if (!start.cluster.time)
    throw InputError({}, "the time of the earlier exports is missing; add --time FILE=TIME");
  const Observed observed(start, earlier, later);

  std::vector<std::string> overrides = arguments.all("set");
  overrides.push_back("duration=" + std::to_string(to_seconds(observed.duration)));
  Workshop workshop(arguments, kDefaultRuns);
  const auto model =
      workshop.model_of(parse_scenario(start.toml(), "the imported scenario", overrides), true);
  TrialSpec spec = workshop.trial_of(*model);
  spec.whole_runs = spec.runs;
  const Study& study = workshop.finish(std::move(spec)).study();

  Backtest backtest = judge(study, start, observed);
  for (const auto& warnings : {start.cluster.findings, observed.warnings, all_warnings(study)})
    backtest.warnings.insert(backtest.warnings.end(), warnings.begin(), warnings.end());
  print_warnings(backtest.warnings);
  print_result(arguments.has("json") ? to_json(backtest) : to_terminal_text(backtest));
  return Outcome::kDone;
}

}  // namespace

const Command kBacktestCommand = {
    "backtest", "EARLIER...",
    "Predict later exports from earlier ones, and say what was missed and why.",
    run_options("Make N runs with consecutive seeds. Default: 10.",
                {{"to", "LATER",
                  "A later export, a log that runs on, or a folder of them. May be repeated."},
                 kTimeOption,
                 kJsonOption}),
    run_backtest};

}  // namespace splitsim
