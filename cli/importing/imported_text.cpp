#include "cli/importing/imported_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/output/prose.h"
#include "input/limits.h"
#include "input/text/document.h"
#include "input/text/line_reader.h"
#include "sim/base/text.h"
#include "sim/storage/cell.h"

namespace splitsim {
namespace {

std::string age_text(Time age) {
  return age >= 30 * kDay ? fmt::format("{}d", age / kDay)
         : age >= kHour   ? fmt::format("{}min", age / kMinute)
                          : fmt::format("{}s", age / kSecond);
}

std::string attributes_text(const Properties& properties) {
  std::vector<std::string> values;
  for (const auto& [name, definition] : properties)
    values.push_back(setting_text(name, definition));
  return fmt::format("attributes = {{ {} }}", fmt::join(values, ", "));
}

void add_listed_files(const ImportedRegion& region, const std::vector<std::string>& families,
                      std::string& text) {
  const char* separator = ", files = { ";
  for (int family = 0; family < std::ssize(families); ++family) {
    bool begun = false;
    for (const StoredFile& file : region.listed) {
      if (file.family != family) continue;
      text += std::exchange(begun, true)
                  ? ", "
                  : std::exchange(separator, ", ") + families[family] + " = \"";
      fmt::format_to(std::back_inserter(text), "{} {}{}", std::llround(file.bytes),
                     age_text(file.age), file.is_reference ? " ref" : "");
    }
    if (begun) text += '"';
  }
  text += " }";
}

void add_regions(const ImportedTable& table, std::string& text) {
  std::vector<std::string> families;
  for (const FamilyDescriptor& family : table.descriptor.families)
    families.push_back(toml_string(family.name));
  const auto out = std::back_inserter(text);
  text += "regions = [\n";
  for (const ImportedRegion& region : table.regions) {
    text += "  { start_key = " + toml_string(print_key(region.range.start));
    if (region.server >= 0) fmt::format_to(out, ", server = {}", region.server);
    fmt::format_to(out, ", share = {:.4g}", region.share);
    if (!region.listed.empty()) {
      add_listed_files(region, families, text);
    } else if (region.bytes > 0) {
      fmt::format_to(out, ", bytes = {}", std::llround(region.bytes));
      if (region.files > 0)
        fmt::format_to(out, ", files = {}", std::min(*region.files, limits::kFilesInStore));
      if (region.references > 0)
        fmt::format_to(out, ", references = {}",
                       std::min(region.references, limits::kFilesInStore));
      if (region.age) fmt::format_to(out, ", age = \"{}\"", age_text(*region.age));
    }
    text += region.id == 0 ? " },  # ASSUMED: fills a gap\n" : " },\n";
  }
  text += "]\n";
}

std::string sizes_comment(const ImportedTable& table) {
  std::vector<std::string_view> sources;
  for (const SnapshotKind kind : table.sized_by) sources.push_back(name_of(kind));
  std::string text =
      sources.empty() ? "" : comment(fmt::format("Sizes: {}", fmt::join(sources, ", ")));
  if (table.unsized_regions > 0) {
    text += assumed(fmt::format(
        "no data in {} of unknown size; status 'detailed' or hdfs dfs -ls -R would tell",
        counted(table.unsized_regions, "region")));
  }
  if (!sources.empty() && *table.sized_by.begin() != SnapshotKind::kListing) {
    text += assumed(
        "where no files are listed, they are as in a steady state, and all in the first "
        "family; hdfs dfs -ls -R would tell, and give exact sizes");
  }
  return text + explained("Shares", table.writes.share_basis);
}

void add_table(const ImportedTable& table, std::string& text) {
  const TableDescriptor& descriptor = table.descriptor;
  text += "\n[[table]]\nname = " + toml_string(descriptor.name) + "\n";
  if (!table.is_described)
    text += assumed("the table and its families have no attributes; describe would tell");
  if (!descriptor.attributes.empty()) text += attributes_text(descriptor.attributes) + "\n";
  text += "families = [\n";
  for (std::size_t i = 0; i < descriptor.families.size(); ++i) {
    const FamilyDescriptor& family = descriptor.families[i];
    text += explained("Compression", table.compression_basis[i]) +
            "  { name = " + toml_string(family.name);
    if (family.compression_ratio)
      text += fmt::format(", compression_ratio = {:.3g}", *family.compression_ratio);
    text += (family.values.empty() ? "" : ", " + attributes_text(family.values)) + " },\n";
  }
  text += "]\n" + sizes_comment(table);
  add_regions(table, text);
}

std::string growth_comment(const ImportedTable& table) {
  const auto daily = [](double rate) {
    return (rate < 0 ? "-" : "") + print_bytes(std::abs(rate) * to_seconds(kDay));
  };
  const TableWrites& writes = table.writes;
  std::string observed = "none observed, as that takes two whole snapshots with their times";
  if (writes.observed_growth) observed = daily(*writes.observed_growth) + " observed";
  if (writes.observed_growth >= 0 && !writes.growth_is_clear)
    observed += ", which is too near the rounding of the sizes to mean much";
  return comment(
      fmt::format("Growth per day of {}: {} implied by these writes, {}", table.descriptor.name,
                  daily(writes.rate.value_or(0) * table.stored_bytes_per_write()), observed));
}

// Each family takes its share of the writes, so that both writes and bytes add up.
std::string workload_text(const ImportedTable& table, const FamilyDescriptor& family, double rate) {
  const TableWrites& writes = table.writes;
  const double rest =
      writes.bytes / writes.columns - kCellOverhead - static_cast<double>(family.name.size()) - 1;
  const double key =
      std::clamp(writes.key_bytes.value_or(16), 1.0, std::max(1.0, std::floor(rest)));
  std::string text = fmt::format(
      "[[workload]]\ntable = {}\nfamily = {}\nfollow = \"{}\"\nrate = {:.6g}\nkey_size = "
      "{:.0f}\nvalue_size = {:.0f}\n",
      toml_string(table.descriptor.name), toml_string(family.name),
      writes.appended ? "append" : "spread", rate, key, std::max(0.0, rest - key));
  if (writes.columns > 1) text += fmt::format("columns = {}\n", writes.columns);
  if (!writes.daily.empty())
    text += fmt::format("daily = [{:.3g}]\n", fmt::join(writes.daily, ", "));
  return text;
}

std::string workloads_text(const ImportedTable& table) {
  const TableWrites& writes = table.writes;
  const auto& families = table.descriptor.families;
  if (writes.rate == 0)
    return "\n" + comment("No writes to " + table.descriptor.name + ": " + writes.rate_basis.text);
  std::string text = "\n" + explained("Rate", writes.rate_basis) +
                     explained("Bytes per write", writes.bytes_basis) +
                     explained(writes.appended ? "Appended" : "Spread", writes.appended_basis);
  if (!writes.rate) {
    text += assumed("no writes to " + table.descriptor.name +
                    "; two status 'detailed' with their times "
                    "would tell. Or put in the rate here:");
    const std::string workload = workload_text(table, families[0], 0);
    for (std::string_view rest = workload; !rest.empty();)
      text += "# " + std::string(take_line(rest)) + "\n";
    return text;
  }
  if (writes.daily.empty())
    text += assumed(
        "the rate is the same all day; a status 'detailed' every hour for a day would tell");
  text += growth_comment(table);
  const std::vector<double> shares = table.family_shares();
  for (std::size_t i = 0; i < families.size(); ++i) {
    const double raw_share =
        shares[i] * table.compression_ratio() / families[i].compression_ratio.value_or(1);
    if (raw_share > 0)
      text += workload_text(table, families[i], std::min(1.0, raw_share) * *writes.rate);
  }
  return text;
}

}  // namespace

std::string comment(std::string_view text) {
  constexpr std::size_t kWidth = 97;
  std::string plain;
  for (const char letter : text) plain += letter == '\\' ? "\\" : print_key({&letter, 1});
  return fmt::format("# {}\n", fmt::join(wrapped(plain, kWidth), "\n#   "));
}

std::string assumed(std::string_view text) { return comment("ASSUMED: " + std::string(text)); }

std::string explained(std::string_view what, const Basis& basis) {
  if (basis.text.empty()) return "";
  return basis.assumed ? assumed(basis.text) : comment(fmt::format("{}: {}", what, basis.text));
}

std::string setting_text(const std::string& name, const Definition& definition) {
  const auto number = to_integer(definition.value);
  const bool is_bare = definition.value == "true" || definition.value == "false" ||
                       (number && std::to_string(*number) == definition.value);
  return toml_string(name) + " = " + (is_bare ? definition.value : toml_string(definition.value));
}

void add_imported_table(const ImportedTable& table, std::string& text) {
  add_table(table, text);
  text += workloads_text(table);
}

}  // namespace splitsim
