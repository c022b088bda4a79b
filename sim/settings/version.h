// What differs between HBase's releases. A line stands for its last release.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace splitsim {

struct Version {
  int major_number = 2;
  int minor_number = 6;

  auto operator<=>(const Version&) const = default;
  std::string text() const {
    return std::to_string(major_number) + "." + std::to_string(minor_number);
  }

  // Otherwise a file that lies wholly in one daughter becomes a reference too.
  bool has_links() const { return *this >= Version{2, 4}; }
  // Otherwise compacted references stop counting at once.
  bool has_discharger() const { return *this >= Version{1, 3}; }
  bool has_switches() const { return *this >= Version{1, 3}; }
  bool has_normalizer() const { return *this >= Version{1, 2}; }
  bool boosts_daughters() const { return *this == Version{1, 7} || *this >= Version{2, 2}; }
  bool long_threads_take_short_work() const { return *this >= Version{1, 2}; }
  // Otherwise the least compaction size and the throttle point follow the flush size.
  bool pins_compaction_sizes() const { return *this >= Version{2, 0}; }
};

// "2.6", "2.6.4", "1.x". Empty for a release that is not modelled.
std::optional<Version> parse_version(std::string_view text);

// A setting's value in releases where it is not that of 2.6.
struct VersionedDefault {
  std::string_view name;
  Version first;
  Version last;
  std::string_view value;
  bool fixed;  // these releases do not read the setting, and act as with this value
};

const VersionedDefault* find_versioned_default(std::string_view name, Version version);

}  // namespace splitsim
