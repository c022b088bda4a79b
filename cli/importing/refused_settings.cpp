#include "cli/importing/refused_settings.h"

#include <fmt/format.h>

#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "cli/running/model.h"

namespace splitsim {
namespace {

// Why the model refuses these settings, if it does.
class SettingsTest {
 public:
  SettingsTest(Version version, std::optional<double> heap)
      : blank_(parse_scenario("duration = 0\ncluster.servers = 1\ntable.name = 't'", "", {})) {
    blank_.version = version;
    if (heap) blank_.jvm.heap = *heap;
    // What already runs has passed them, perhaps under settings that were not exported.
    blank_.tables[0].descriptor.attributes[kSanityChecks] = {"false"};
  }

  static constexpr const char* kSanityChecks = "hbase.table.sanity.checks";

  std::optional<std::string> fault(const Properties& site, std::span<const ImportedTable> tables,
                                   bool checks_sanity) const {
    Scenario scenario = blank_;
    scenario.site = site;
    for (const ImportedTable& table : tables) {
      TableDescriptor& descriptor =
          scenario.tables.emplace_back(TableSpec{table.descriptor}).descriptor;
      if (!checks_sanity) descriptor.attributes[kSanityChecks] = {"false"};
    }
    try {
      const Model model(std::move(scenario));
    } catch (const InputError& error) {
      return error.what();
    }
    return std::nullopt;
  }

 private:
  Scenario blank_;
};

// Puts the values back one by one. One may need another, so those that fail get a second try.
void drop_refused(const std::vector<Properties*>& levels,
                  const std::function<std::optional<std::string>()>& fault,
                  std::vector<std::string>& findings) {
  if (!fault()) return;
  std::vector<std::pair<Properties*, Properties::value_type>> waiting;
  for (Properties* level : levels) {
    for (const auto& value : std::exchange(*level, {})) waiting.emplace_back(level, value);
  }
  for (const bool is_last_try : {false, true}) {
    for (const auto& [level, value] : waiting) {
      if (!level->insert(value).second) continue;
      const auto cause = fault();
      if (cause) level->erase(value.first);
      if (cause && is_last_try) findings.push_back("left out: " + *cause);
    }
  }
}

void mend_table(const SettingsTest& test, const Properties& site, ImportedTable& table,
                std::vector<std::string>& findings) {
  std::vector<Properties*> levels = {&table.descriptor.attributes};
  for (FamilyDescriptor& family : table.descriptor.families) levels.push_back(&family.values);
  drop_refused(
      levels,
      [&] {
        return test.fault(site, {&table, 1}, false);
      },
      findings);
  if (const auto cause = test.fault(site, {&table, 1}, true)) {
    table.descriptor.attributes[SettingsTest::kSanityChecks] = {"false"};
    findings.push_back(
        fmt::format("contradiction: {}; as {} exists, its sanity checks are turned off", *cause,
                    table.descriptor.name));
  }
}

// Halving finds the few tables with a fault among thousands.
void mend_tables(const SettingsTest& test, const Properties& site, std::span<ImportedTable> tables,
                 std::vector<std::string>& findings) {
  if (!test.fault(site, tables, true)) return;
  if (tables.size() < 2) {
    for (ImportedTable& table : tables) mend_table(test, site, table, findings);
    return;
  }
  mend_tables(test, site, tables.first(tables.size() / 2), findings);
  mend_tables(test, site, tables.subspan(tables.size() / 2), findings);
}

}  // namespace

void drop_refused_settings(Version version, Properties& site, ImportedCluster& cluster) {
  const SettingsTest test(version, cluster.heap);
  drop_refused(
      {&site}, [&] { return test.fault(site, {}, false); }, cluster.findings);
  mend_tables(test, site, cluster.tables, cluster.findings);
}

}  // namespace splitsim
