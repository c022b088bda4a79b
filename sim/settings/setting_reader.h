#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/time.h"
#include "sim/settings/descriptor.h"
#include "sim/settings/version.h"

namespace splitsim {

// A setting's declaration, made where it is read. The reference page comes from these.
struct Setting {
  std::string_view name;
  std::string_view default_value;  // empty if it follows from other settings
  std::string_view help;
};

// A setting as it took effect.
struct EffectiveSetting {
  Setting declared;
  std::string scope;  // empty for the cluster, else "TABLE" or "TABLE/FAMILY"
  std::string value;
  std::string source;            // "FILE:LINE", an option, or "default"
  std::optional<Origin> masked;  // a site definition that a descriptor overrides
  std::string masked_name;       // the attribute that does
  bool only_in_descriptor = false;
};

// A descriptor that fails HBase's sanity checks.
class RefusedTable : public InputError {
 public:
  explicit RefusedTable(const InputError& error) : InputError(error) {}
};

// Reads settings with HBase's precedence and Java's parsing, and logs each with its source.
// A value that HBase would throw on is an InputError.
class SettingReader {
 public:
  static constexpr std::int64_t kNoMinimum = std::numeric_limits<std::int64_t>::min();

  SettingReader(const Properties& site, std::vector<EffectiveSetting>& log, Version version = {});

  Version version() const { return version_; }

  // A reader in which a descriptor's values beat everything that this one sees.
  SettingReader within(const Properties& descriptor, std::string_view name) const;
  // A reader that sees the innermost descriptor alone, for attributes that no site can set.
  SettingReader descriptor_only() const;

  bool is_set(std::string_view name) const;

  std::string text(const Setting& setting) const;
  bool flag(const Setting& setting) const;
  float real(const Setting& setting) const;
  std::int64_t int64(const Setting& setting, std::int64_t minimum = kNoMinimum) const;
  int int32(const Setting& setting, std::int64_t minimum = kNoMinimum) const;
  Time milliseconds(const Setting& setting, std::int64_t minimum = kNoMinimum) const;
  // For settings whose default follows from others.
  std::int64_t int64_or(const Setting& setting, std::int64_t fallback) const;

  // Where the setting's value comes from, for reasons: "site.xml:4" or "default".
  std::string source_of(std::string_view name) const;
  // Logs that the descriptor's `attribute` takes the place of the setting just read.
  void override_last(std::string_view attribute, const std::string& value) const;

  [[noreturn]] void reject(std::string_view name, std::string_view cause) const {
    throw error_in(name, cause);
  }
  [[noreturn]] void refuse_table(std::string_view name, std::string_view cause) const {
    throw RefusedTable(error_in(name, cause));
  }

 private:
  const Definition* find_in_descriptors(std::string_view name) const;
  const Definition* find_in_site(std::string_view name) const;
  const Definition* find(std::string_view name) const;
  InputError error_in(std::string_view name, std::string_view cause) const;
  bool is_fixed(std::string_view name) const;
  std::string_view default_of(const Setting& setting) const;
  std::string substitute(const Definition& definition) const;

  const Properties* site_;
  std::vector<const Properties*> descriptors_;  // the strongest last
  std::string scope_;
  std::vector<EffectiveSetting>* log_;
  Version version_;
};

// The last part of a Java class's name.
std::string_view simple_class_name(std::string_view name);

// As Java reads a float or a double.
std::optional<double> parse_java_decimal(std::string_view text);

}  // namespace splitsim
