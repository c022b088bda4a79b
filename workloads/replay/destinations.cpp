#include "workloads/replay/destinations.h"

#include <fmt/format.h>

#include <algorithm>

#include "input/key_hash.h"
#include "input/traces/names.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t kMostShown = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), kMostShown); ++i)
    text += (i > 0 ? ", " : "") + in_quotes(names[i]);
  return names.size() > kMostShown ? fmt::format("{} and {} more", text, names.size() - kMostShown)
                                   : text;
}

}  // namespace

Destinations::Destinations(const WorkloadSpec& workload, std::vector<TableNames> tables)
    : shape_(workload.shape), playback_(workload.trace->playback), tables_(std::move(tables)) {
  for (TableNames& table : tables_) table.name = std::string(without_default_namespace(table.name));
}

int Destinations::find_table(const std::string& name, const TraceFacts& facts) {
  const auto found = std::ranges::find(tables_, name, &TableNames::name);
  if (!playback_.has_table) {
    if (name.empty() && tables_.size() > 1)
      throw InputError(playback_.origin,
                       "the workload needs a table, as its trace has rows that name none");
    return name.empty()             ? 0
           : found == tables_.end() ? -1
                                    : static_cast<int>(found - tables_.begin());
  }
  const bool renamed = !playback_.source_table.empty();
  const std::string_view wanted =
      renamed ? without_default_namespace(playback_.source_table) : tables_[shape_.table].name;
  if (name == wanted && !stand_in_.empty()) {
    throw InputError(playback_.origin,
                     fmt::format("the trace begins with the table {} alone, and has {} only later; "
                                 "say with trace_table which one you mean",
                                 in_quotes(stand_in_), in_quotes(name)));
  }
  if (!name.empty() && !renamed && facts.tables.size() == 2 && found == tables_.end())
    stand_in_ = name;
  return name.empty() || name == wanted || name == stand_in_ ? shape_.table : -1;
}

Destinations::Family Destinations::find_family(int table, const std::string& name) {
  const std::vector<std::string>& families = tables_[table].families;
  const auto found = std::ranges::find(families, name);
  if (found != families.end()) return {static_cast<std::uint8_t>(found - families.begin()), 0};
  if (!name.empty() && std::ranges::count(strange_families_, name) == 0)
    strange_families_.push_back(name);
  return {static_cast<std::uint8_t>(shape_.family),
          name.empty() ? 0 : static_cast<std::uint32_t>(hash_key(name) >> (64 - kColumnBits))};
}

void Destinations::assign(RowBlock& block, const TraceFacts& facts) {
  places_.resize(std::max(places_.size(), facts.tables.size()));
  std::size_t kept = block.first_row;
  for (TraceRow row : block.live()) {
    std::optional<Place>& place = places_[row.table];
    if (!place) {
      place = Place{find_table(facts.tables[row.table], facts)};
      if (place->table < 0) skipped_.push_back(facts.tables[row.table]);
    }
    if (place->table < 0) continue;
    if (row.family >= place->families.size()) place->families.resize(row.family + 1);
    std::optional<Family>& family = place->families[row.family];
    if (!family) family = find_family(place->table, facts.families[row.family]);
    row.table = static_cast<std::uint16_t>(place->table);
    row.family = family->index;
    if (row.column != 0) row.column = std::max(1U, row.column ^ family->column_mix);
    block.rows[kept++] = row;
  }
  block.rows.resize(kept);
}

std::vector<std::string> Destinations::warnings() const {
  std::vector<std::string> warnings;
  const std::string place = playback_.origin.short_text();
  if (!stand_in_.empty()) {
    warnings.push_back(fmt::format("{}: the trace's table {} was taken for {}", place,
                                   in_quotes(stand_in_), tables_[shape_.table].name));
  }
  if (!skipped_.empty() && playback_.source_table.empty()) {
    warnings.push_back(fmt::format("{}: the trace's rows for {} were left out, as {}", place,
                                   some_of(skipped_),
                                   playback_.has_table ? "the workload has another `table`"
                                                       : "the scenario has no such table"));
  }
  if (!strange_families_.empty()) {
    warnings.push_back(
        fmt::format("{}: the table has no family {}, so those cells went to the workload's own",
                    place, some_of(strange_families_)));
  }
  return warnings;
}

}  // namespace splitsim
