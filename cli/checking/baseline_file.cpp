#include "cli/checking/baseline_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "cli/program/output.h"
#include "input/limits.h"
#include "input/scenario.h"

namespace splitsim {
namespace {

namespace fs = std::filesystem;

constexpr int kBaselineVersion = 1;
constexpr double kLargest = std::numeric_limits<double>::max();

Spreads read_spreads(Section section) {
  Spreads spreads;
  for (const auto& [name, origin] : section.given_keys()) {
    const Value value = section.required(figure_named(Definition{name, origin}).name, "");
    if (!value.is_table()) {
      value.word({"none"});
      spreads[name] = std::nullopt;
      continue;
    }
    Section spread = value.section();
    spreads[name] = Spread{spread.required("mean", "").number(0, kLargest),
                           spread.required("deviation", "").number(0, kLargest)};
    spread.finish();
  }
  return spreads;
}

// Four digits are finer than any tolerance, and keep a diff short.
std::string rounded(double value) {
  const double near = to_number(fmt::format("{:.4g}", value)).value_or(value);
  return near < 1e15 ? fmt::format("{}", near) : fmt::format("{:e}", near);
}

}  // namespace

BaselineFile::BaselineFile(std::string path, bool will_be_written) : path_(std::move(path)) {
  std::error_code ignored;
  if (!fs::exists(path_, ignored) || (will_be_written && fs::is_empty(path_, ignored))) {
    if (will_be_written) return;
    throw InputError({"--baseline"},
                     "there is no file " + in_quotes(path_) + "; --update writes it");
  }
  Reading reading;
  Section top(read_document(path_, {}), "", reading);
  const auto version = top.optional("baseline_version", "");
  if (!version) throw InputError({path_}, "this is not a baseline of splitsim");
  if (version->integer(1, std::numeric_limits<int>::max()) > kBaselineVersion)
    version->reject("this needs a later splitsim");
  for (Section& entry : top.sections("baseline")) {
    Baseline& baseline = baselines_[entry.required("scenario", "").text()];
    baseline.runs = static_cast<int>(entry.required("runs", "").integer(1, limits::kRuns));
    const std::string table = entry.value("table", "", "").text();
    baseline.scopes[table] = read_spreads(entry.section("figures"));
    entry.finish();
  }
  top.finish();
}

std::string BaselineFile::name_of(const std::string& scenario_path) const {
  const auto whole = [](const std::string& path) { return fs::absolute(path).lexically_normal(); };
  return for_terminal(whole(scenario_path).lexically_relative(whole(path_).parent_path()).string());
}

const Baseline& BaselineFile::find(const std::string& scenario_path, bool is_only_scenario) const {
  const auto found = is_only_scenario && baselines_.size() == 1
                         ? baselines_.begin()
                         : baselines_.find(name_of(scenario_path));
  if (found == baselines_.end() || std::ranges::all_of(found->second.scopes, [](const auto& scope) {
        return scope.second.empty();
      }))
    throw InputError({path_}, "it has no figures of " + in_quotes(name_of(scenario_path)) +
                                  "; --update adds them");
  if (found->first != name_of(scenario_path))
    print_warnings({fmt::format("{} is held against the baseline of {}, the only one in {}",
                                scenario_path, found->first, path_)});
  return found->second;
}

void BaselineFile::put(const std::string& scenario_path, Baseline baseline) {
  baselines_[name_of(scenario_path)] = std::move(baseline);
}

std::string BaselineFile::text() const {
  std::string text = fmt::format(
      "# The mean and standard deviation of each figure over seeds, from splitsim check --update.\n"
      "# Delete a figure's line to leave it unguarded.\nbaseline_version = {}\n",
      kBaselineVersion);
  for (const auto& [scenario, baseline] : baselines_) {
    for (const auto& [table, spreads] : baseline.scopes) {
      text +=
          fmt::format("\n[[baseline]]\nscenario = {}\n{}runs = {}\n\n[baseline.figures]\n",
                      toml_string(scenario),
                      table.empty() ? "" : "table = " + toml_string(table) + "\n", baseline.runs);
      for (const auto& [name, spread] : spreads) {
        text += spread ? fmt::format("{} = {{ mean = {}, deviation = {} }}\n", name,
                                     rounded(spread->mean), rounded(spread->deviation))
                       : name + " = \"none\"\n";
      }
    }
  }
  return text;
}

}  // namespace splitsim
