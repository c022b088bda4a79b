#include "analysis/output/plan_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/events.h"
#include "analysis/output/embedded.h"
#include "sim/base/text.h"
#include "sim/settings/descriptor_values.h"

namespace splitsim {
namespace {

std::int64_t maximum_of(const Plan& plan) {
  return plan.is_managed() ? kMaximumOutOfReach : plan.size;
}

std::string entry(std::string_view name, std::string_view value) {
  return ruby_string(name) + " => " + ruby_string(value);
}

// The shell knows a family's attributes by name, and takes a table's as METADATA.
std::string create_statement(const TableDescriptor& table, const Plan& plan) {
  std::vector<std::string> parts = {ruby_string(table.name)};
  for (const FamilyDescriptor& family : table.families) {
    std::vector<std::string> entries = {"NAME => " + ruby_string(family.name)};
    std::vector<std::string> settings;
    for (const auto& [name, definition] : family.values)
      (name.find('.') == std::string::npos ? entries : settings)
          .push_back(entry(name, definition.value));
    if (!settings.empty())
      entries.push_back(fmt::format("CONFIGURATION => {{{}}}", fmt::join(settings, ", ")));
    parts.push_back(fmt::format("{{{}}}", fmt::join(entries, ", ")));
  }
  std::vector<std::string> attributes = {entry("SPLIT_POLICY", plan.hbase_class)};
  for (const auto& [name, definition] : table.attributes) {
    if (name == "SPLIT_POLICY" || name == "MAX_FILESIZE") continue;
    // As METADATA, a size takes no unit.
    const auto bytes =
        name == "MEMSTORE_FLUSHSIZE" ? parse_descriptor_size(definition.value) : std::nullopt;
    attributes.push_back(entry(name, bytes ? std::to_string(*bytes) : definition.value));
  }
  return fmt::format(
      "create {}, {{MAX_FILESIZE => '{}', METADATA => {{{}}}, SPLITS_FILE => 'splits.txt'}}",
      fmt::join(parts, ", "), maximum_of(plan), fmt::join(attributes, ", "));
}

std::string refusal_before_hbase_2(const Tuning& tuning) {
  if (tuning.version >= Version{2, 0}) return "";
  return "abort 'The loops that split regions need the Admin of HBase 2. Port them, and delete "
         "this line.'\n";
}

std::string apply_script(const Tuning& tuning) {
  const Plan& plan = tuning.best().plan;
  std::string script = heading_of(tuning, "# ");
  if (plan.is_present()) return script + "# There is nothing to change.\nexit\n";
  script += "# In this folder, run: hbase shell -n apply.rb\n";
  if (!tuning.best().holds())
    script += "abort 'This plan misses the limits. Delete this line to apply it all the same.'\n";
  if (plan.needs_hbase_2()) script += refusal_before_hbase_2(tuning);
  if (plan.is_managed())
    script +=
        "# HBase will then split nothing of this table by itself, so schedule splitter.rb first.\n";
  const std::string statement = table_statement(tuning.table, plan);
  if (statement.starts_with("alter"))
    script += "# The table must exist. An alter reopens every region of it.\n";
  if (!statement.empty()) script += statement + "\n";
  if (plan.makes_cuts()) {
    script +=
        fill_template("cuts.rb", {{"table", ruby_string(tuning.table.name)},
                                  {"budget", std::to_string(plan.cutting.budget)},
                                  {"seconds", fmt::format("{}", to_seconds(plan.cutting.every))}});
  }
  return script + "exit\n";
}

// When the first of the confirming runs made each cut.
std::string schedule(const Tuning& tuning) {
  const Plan& plan = tuning.best().plan;
  std::string text = "seconds\tkey\n";
  if (!plan.makes_cuts()) return text;
  std::set<Key> left(plan.keys->begin(), plan.keys->end());
  const RunResult& run = tuning.comparison.variants[tuning.chosen].first_run.runs[0];
  for (const Event& event : run.events) {
    if (event.kind != EventKind::kSplit || event.table != tuning.table_index) continue;
    const Key& key = key_of_split(event);
    if (left.erase(key) > 0)
      text +=
          fmt::format("{:.0f}\t{}\n", to_seconds(event.began), key_for_spreadsheet(print_key(key)));
  }
  for (const Key& key : left)
    text += "after the run\t" + key_for_spreadsheet(print_key(key)) + "\n";
  return text;
}

std::string splitter_script(const Tuning& tuning) {
  const Plan& plan = tuning.best().plan;
  if (!plan.is_managed())
    return heading_of(tuning, "# ") + "# This plan needs no splitter.\nexit\n";
  return heading_of(tuning, "# ") + refusal_before_hbase_2(tuning) +
         (tuning.splitter_has_more_rules
              ? "abort 'This lacks the further rules of your own splitter, which the plan keeps. "
                "Give that one the new values.'\n"
              : "") +
         fill_template("splitter.rb", {{"table", ruby_string(tuning.table.name)},
                                       {"period", print_duration(plan.splitter.every)},
                                       {"megabytes", std::to_string(plan.size / kMegabyte)},
                                       {"budget", std::to_string(plan.splitter.budget)}});
}

std::string site_properties(const Tuning& tuning) {
  const Plan& plan = tuning.best().plan;
  if (plan.is_present()) return "";
  if (!tuning.best().holds()) return "  <!-- None, as the plan misses the limits. -->\n";
  if (plan.is_managed())
    return "  <!-- None: this plan's maximum would stop the splits of every table. -->\n";
  const auto property = [](std::string_view name, const std::string& value) {
    return fmt::format("  <property>\n    <name>{}</name>\n    <value>{}</value>\n  </property>\n",
                       name, value);
  };
  return property("hbase.regionserver.region.split.policy", plan.hbase_class) +
         property("hbase.hregion.max.filesize", std::to_string(plan.size));
}

}  // namespace

std::vector<std::string> plan_files(const Tuning& tuning) {
  const Plan& plan = tuning.best().plan;
  return {apply_script(tuning), plan.keys ? to_splits_file(*plan.keys) : "", schedule(tuning),
          splitter_script(tuning),
          fill_template("hbase-site-fragment.xml", {{"properties", site_properties(tuning)}})};
}

std::string heading_of(const Tuning& tuning, std::string_view comment_mark) {
  return fmt::format(
      "{}{} {} of {}: {}.\n", comment_mark,
      tuning.best().holds() ? "The plan for" : "THIS MISSES THE LIMITS. The nearest plan for",
      print_key(tuning.table.name), print_key(tuning.scenario_name), tuning.best().plan.name());
}

std::string table_statement(const TableDescriptor& table, const Plan& plan) {
  if (plan.keys && !plan.table_exists) return create_statement(table, plan);
  if (plan.keeps_policy_and_maximum) return "";
  return fmt::format("alter {}, {{MAX_FILESIZE => '{}', METADATA => {{{}}}}}",
                     ruby_string(table.name), maximum_of(plan),
                     entry("SPLIT_POLICY", plan.hbase_class));
}

std::string ruby_string(std::string_view text) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '\'' && letter != '\\';
  };
  if (std::ranges::all_of(text, is_plain)) return fmt::format("'{}'", text);
  std::string literal = "\"";
  for (const char letter : text) {
    const bool stays = is_plain(letter) && letter != '"' && letter != '#';
    literal += stays ? std::string(1, letter)
                     : fmt::format("\\x{:02X}", static_cast<unsigned char>(letter));
  }
  return literal + "\"";
}

std::string to_splits_file(const std::vector<Key>& keys) {
  std::string text;
  for (const Key& key : keys) {
    for (const char letter : print_key(key) + "\n")
      letter == ' ' ? text += "\\x20" : text += letter;
  }
  return text;
}

}  // namespace splitsim
