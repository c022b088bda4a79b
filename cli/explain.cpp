#include <fmt/format.h>

#include <optional>

#include "analysis/decisions/story.h"
#include "analysis/output/formats.h"
#include "cli/command.h"
#include "cli/program/options.h"
#include "cli/running/workshop.h"
#include "input/text/quantity.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

int table_of(const Arguments& arguments, const Scenario& scenario) {
  if (const auto table = table_option(arguments, scenario)) return *table;
  if (scenario.tables.size() > 1)
    print_warnings({"the key is taken to be of the first table, " +
                    scenario.tables[0].descriptor.name + "; --table names another"});
  return 0;
}

Time moment_of(const Arguments& arguments, const Scenario& scenario) {
  const auto text = arguments.text("at");
  if (!text) return scenario.duration;
  const auto time = parse_duration(*text);
  if (!time || *time < 0 || *time > scenario.duration) {
    throw InputError(
        {"--at"},
        fmt::format(R"(expected a time such as "90min", from 0 to the run's end at {}, and got {})",
                    print_duration(scenario.duration), in_quotes(*text)));
  }
  return *time;
}

Outcome explain(const Arguments& arguments) {
  const std::vector<std::string> operands = arguments.operands();
  const std::optional<Key> key = key_option(arguments, "key");
  if (operands.size() != 1 || !key)
    throw InputError({}, "explain takes one scenario file and --key; see splitsim explain --help");
  Workshop workshop(arguments, 1);
  const auto model =
      workshop.model_of(read_scenario(operands[0], arguments.all("set")), workshop.runs() > 1);
  const int table = table_of(arguments, model->scenario);

  TrialSpec spec = workshop.trial_of(*model);
  spec.whole_runs = 1;
  spec.stop_at = moment_of(arguments, model->scenario);
  spec.followed_key = TableKey{table, *key};
  const Study& study = workshop.finish(std::move(spec)).study();

  const Story story = tell_story(study, table, *key);
  print_warnings(all_warnings(study));
  print_result(arguments.has("json") ? to_json(story)
                                     : to_terminal_text(story, arguments.has("all")));
  return Outcome::kDone;
}

}  // namespace

const Command kExplainCommand = {
    "explain", "SCENARIO", "Say why the region that holds a key split, or why it has not.",
    run_options("Add the table's figures over N seeds. The story is the first's. Default: 1.",
                {{"key", "KEY", "A row key, with \\xHH for any byte."},
                 {"table", "NAME", "Its table. Default: the first."},
                 {"at", "TIME", "Tell the story up to this time. Default: the end."},
                 {"all", nullptr, "Leave no ancestor and no check out of a long story."},
                 {"json", nullptr, "Print the whole story as JSON."}}),
    explain};

}  // namespace splitsim
