#include "cli/importing/imported_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "cli/importing/refused_settings.h"
#include "cli/running/model.h"
#include "cli/running/setting_warnings.h"
#include "input/limits.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

bool is_flag_or_number(const std::string& text) {
  const std::string word = lower_case(trim(text));
  return word == "true" || word == "false" || parse_java_decimal(word);
}

bool mean_the_same(std::string_view one, std::string_view other) {
  const std::string first = lower_case(trim(one));
  const std::string second = lower_case(trim(other));
  if (parse_java_decimal(first)) return parse_java_decimal(first) == parse_java_decimal(second);
  return simple_class_name(first) == simple_class_name(second);
}

class Sieve {
 public:
  explicit Sieve(Version version) : version_(version), modelled_(modelled_settings()) {
    for (const EffectiveSetting& setting : modelled_) {
      defaults_.emplace(setting.declared.name, setting.declared.default_value);
      names_.emplace_back(setting.declared.name);
    }
  }

  bool is_default(const std::string& name, const Definition& definition) const {
    const auto found = defaults_.find(name);
    const VersionedDefault* versioned = find_versioned_default(name, version_);
    return found == defaults_.end() ||
           mean_the_same(definition.value, versioned != nullptr ? versioned->value : found->second);
  }

  Properties sift(const Properties& all) const {
    Properties kept;
    for (auto [name, definition] : all) {
      if (defaults_.contains(name)) {
        if (!is_plain(definition.value)) definition.value = std::string(trim(definition.value));
      } else if (!is_plain(name) || !is_warned_of(name, definition, names_)) {
        continue;
      } else if (const std::string word = lower_case(definition.value);
                 word != "true" && word != "false" && name != "COMPRESSION" &&
                 name != "DATA_BLOCK_ENCODING") {
        definition.value = "(not copied)";
      }
      if (!is_plain(definition.value)) definition.value = print_key(definition.value);
      kept.emplace(name, std::move(definition));
    }
    return kept;
  }

  // A value that names others keeps its ${...} unless they make it a number or a flag.
  Properties sift_site(const Properties& all) const {
    Properties kept = sift(all);
    std::vector<EffectiveSetting> unused;
    const SettingReader reader(all, unused);
    for (auto& [name, definition] : kept) {
      if (definition.value.find("${") == std::string::npos) continue;
      const std::string value = reader.text({name});
      if (is_flag_or_number(value)) definition.value = trim(value);
    }
    return kept;
  }

 private:
  Version version_;
  std::vector<EffectiveSetting> modelled_;
  std::map<std::string, std::string_view, std::less<>> defaults_;
  std::vector<std::string> names_;
};

// A /conf has what its server runs with, and so beats a site file.
Properties join_sites(const Exports& exports, const Sieve& sieve,
                      std::vector<std::string>& findings) {
  std::vector<const SeenSettings*> sites;
  for (const SeenSettings& site : exports.settings) sites.push_back(&site);
  std::ranges::stable_partition(sites,
                                [](const SeenSettings* site) { return site->resources.empty(); });
  Properties joined;
  for (const SeenSettings* site : sites) {
    for (const auto& [name, definition] : sieve.sift_site(site->values)) {
      const auto found = site->resources.find(name);
      const std::string resource = found == site->resources.end() ? "" : found->second;
      // A server multiplies the retries of its own client.
      if (resource.starts_with("programat") || resource.starts_with("programmat")) {
        if (name.starts_with("hbase.client.")) continue;
      }
      const auto earlier = joined.find(name);
      if (earlier != joined.end() && !mean_the_same(earlier->second.value, definition.value)) {
        findings.push_back(
            fmt::format("contradiction: {} is {} in {} and {} in {}; the second is used", name,
                        in_quotes(earlier->second.value), earlier->second.origin.text(),
                        in_quotes(definition.value), definition.origin.text()));
      }
      joined[name] = definition;
      if (resource.ends_with("-default.xml") && sieve.is_default(name, definition))
        joined.erase(name);
    }
  }
  return joined;
}

void check_families(const TableDescriptor& table) {
  std::set<std::string_view> names;
  for (const FamilyDescriptor& family : table.families) {
    if (family.name.empty() || family.name.size() > limits::kFamilyNameBytes ||
        !is_plain(family.name) || !names.insert(family.name).second ||
        names.size() > limits::kFamilies) {
      throw InputError({},
                       fmt::format("{} may have at most {} families, with distinct names of 1 to "
                                   "{} printable characters",
                                   table.name, limits::kFamilies, limits::kFamilyNameBytes));
    }
  }
}

}  // namespace

Properties import_settings(const Exports& exports, Version version, ImportedCluster& cluster) {
  const Sieve sieve(version);
  Properties site = join_sites(exports, sieve, cluster.findings);
  for (ImportedTable& table : cluster.tables) {
    check_families(table.descriptor);
    table.descriptor.attributes = sieve.sift(table.descriptor.attributes);
    for (FamilyDescriptor& family : table.descriptor.families) {
      family.values = sieve.sift(family.values);
      // describe prints these whether they are set or not, and no site can set them.
      std::erase_if(family.values, [&](const auto& value) {
        const auto& [name, definition] = value;
        const bool is_printed = name == "VERSIONS" || name == "MIN_VERSIONS" || name == "TTL" ||
                                name == "BLOCKSIZE" || name == "BLOOMFILTER";
        return is_printed && sieve.is_default(name, definition);
      });
    }
  }
  drop_refused_settings(version, site, cluster);
  return site;
}

}  // namespace splitsim
