#include "input/exports/write_sizes.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "input/limits.h"
#include "sim/settings/descriptor_values.h"

namespace splitsim {
namespace {

// Whole megabytes must add up to this many times their rounding error.
constexpr double kLeastSignal = 10;

struct Quotient {
  double bytes = 0;
  double count = 0;
  double squared_steps = 0;

  void add(double more_bytes, double more, double step) {
    bytes += more_bytes;
    count += more;
    squared_steps += step * step;
  }
  // Rounding two sizes leaves their difference an error of 0.4 steps.
  std::optional<double> value() const {
    const bool clear = count > 0 && bytes > kLeastSignal * 0.4 * std::sqrt(squared_steps);
    return clear ? std::optional(bytes / count) : std::nullopt;
  }
};

std::string setting_of(const FamilyDescriptor& family, std::string_view name) {
  const auto found = family.values.find(name);
  return found == family.values.end() ? "" : lower_case(found->second.value);
}

std::optional<double> ratio_by_status(const SizeEvidence& evidence, const ImportedTable& table) {
  Quotient ratio;
  for (const ImportedRegion& region : table.regions) {
    const SeenRegion* last = nullptr;
    for (const Sighting& sighting : evidence.sightings.of(region.id)) {
      if (sighting.region->uncompressed_bytes && sighting.region->bytes) last = sighting.region;
    }
    if (last != nullptr) ratio.add(*last->bytes, *last->uncompressed_bytes, last->bytes_step);
  }
  return ratio.value();
}

void infer_compression(const SizeEvidence& evidence, ImportedTable& table) {
  const LoggedFlushes& flushes = evidence.flushes;
  const auto by_status = ratio_by_status(evidence, table);
  for (FamilyDescriptor& family : table.descriptor.families) {
    Quotient by_hfiles;
    for (const SeenHFile& hfile : evidence.hfiles) {
      if (hfile.table == table.descriptor.name && hfile.family == family.name)
        by_hfiles.add(hfile.bytes, hfile.cells * hfile.cell_bytes, 0);
    }
    Basis& basis = table.compression_basis.emplace_back();
    std::optional<double> ratio;
    if (setting_of(family, "COMPRESSION") == "none" &&
        setting_of(family, "DATA_BLOCK_ENCODING") == "none") {
      continue;
    }
    if ((ratio = by_hfiles.value())) {
      basis = {"hbase hfile -m"};
    } else if (flushes.data_bytes > 0 &&
               flushes.file_bytes > kMegabyte / 4.0 * static_cast<double>(flushes.all.size())) {
      ratio = flushes.file_bytes / flushes.data_bytes;
      basis = {"the logs' flushes"};
    } else if ((ratio = by_status)) {
      basis = {"status 'detailed', which does not see block encoding"};
    } else {
      basis = {"nothing is compressed; hbase hfile -m would tell", true};
    }
    // The model adds a file's index and filter by itself.
    if (ratio) family.compression_ratio = std::clamp(*ratio, 0.001, 1.0);
  }
}

// The middle of what was rounded down.
double unrounded(std::optional<double> bytes, const SeenRegion& seen) {
  return bytes > seen.bytes_step ? bytes.value_or(0) + seen.bytes_step / 2 : bytes.value_or(0);
}

struct StoreGrowth {
  Quotient stored;    // over writes, in regions that stayed open and whole
  Quotient memstore;  // likewise, in those that did not flush either
};

void add_growth(const SeenRegion& before, const SeenRegion& now, double ratio, bool is_new,
                StoreGrowth& growth) {
  if (!before.bytes || !now.bytes || before.references > 0) return;
  const double writes = *now.writes - *before.writes;
  const double buffered = now.memstore_bytes.value_or(0) - before.memstore_bytes.value_or(0);
  // A daughter may hold references that the export does not show.
  if (*now.bytes < 0.9 * *before.bytes && before.files > 0) return;
  // From one interval to the next, a region's rounding errors cancel.
  growth.stored.add((*now.bytes - *before.bytes) / ratio + buffered, writes,
                    is_new && writes > 0 ? now.bytes_step / ratio : 0);
  if (now.memstore_bytes && now.bytes == before.bytes && now.files == before.files &&
      buffered >= 0 && writes > 0)
    growth.memstore.add(buffered, writes, now.bytes_step);
}

StoreGrowth measure_growth(const CounterSeries& series, double ratio) {
  StoreGrowth growth;
  std::unordered_map<RegionId, std::pair<const CounterReading*, bool>> last;
  for (const Round& round : series.rounds) {
    for (const CounterReading& now : round.readings) {
      auto& [before, counted] = last[now.seen->name.id];
      if (before != nullptr && counts_on(*before, now))
        add_growth(*before->seen, *now.seen, ratio, !std::exchange(counted, true), growth);
      before = &now;
    }
  }
  return growth;
}

// Of the whole table, from the first round to the last, with what its memstores will add.
void observe_growth(const CounterSeries& series, double ratio, TableWrites& writes) {
  if (writes.intervals.empty() || writes.is_partial) return;
  Quotient growth{.count = to_seconds(series.rounds.back().time - series.rounds.front().time)};
  for (const Round* round : {&series.rounds.front(), &series.rounds.back()}) {
    const double sign = round == &series.rounds.back() ? 1 : -1;
    for (const CounterReading& reading : round->readings) {
      const SeenRegion& seen = *reading.seen;
      if (!seen.bytes) return;
      // A reference counts the whole of its parent's file, and holds half of it.
      const double stored = unrounded(seen.bytes, seen) / (seen.references > 0 ? 2 : 1);
      growth.add(sign * (stored + ratio * unrounded(seen.memstore_bytes, seen)), 0,
                 sign > 0 ? seen.bytes_step : 0);
    }
  }
  writes.growth_is_clear = growth.value().has_value();
  writes.observed_growth = growth.bytes / growth.count;
}

// Raw bytes a second from the first round to the last, if the logs have all of them.
std::optional<double> logged_inflow(const SizeEvidence& evidence, const ImportedTable& table) {
  const auto& rounds = evidence.series.rounds;
  const LoggedFlushes& flushes = evidence.flushes;
  const Time from = rounds.front().time + evidence.utc_offset;
  const Time to = rounds.back().time + evidence.utc_offset;
  if (flushes.first > from || flushes.last < to - (to - from) / 20) return std::nullopt;
  Quotient inflow{.count = to_seconds(to - from)};
  for (const LoggedWork* flush : flushes.all) {
    if (flush->end > from && flush->end <= to)
      inflow.bytes +=
          flush->data_bytes > 0 ? flush->data_bytes : flush->bytes / table.compression_ratio();
  }
  for (const CounterReading& reading : rounds.front().readings)
    inflow.bytes -= reading.seen->memstore_bytes.value_or(0);
  for (const CounterReading& reading : rounds.back().readings)
    inflow.bytes += reading.seen->memstore_bytes.value_or(0);
  return inflow.value();
}

// Raw bytes that a write adds. Regions that stayed open tell best, unless splits left few of them.
std::optional<double> net_bytes(const SizeEvidence& evidence, const StoreGrowth& growth,
                                const ImportedTable& table) {
  const TableWrites& writes = table.writes;
  const double all_writes = writes.in_all_intervals();
  if (all_writes == 0 || growth.stored.count > 0.8 * all_writes || !writes.growth_is_clear)
    return growth.stored.value();
  const double seconds = to_seconds(writes.intervals.back().to - writes.intervals.front().from);
  const double inflow = writes.observed_growth.value_or(0) / table.compression_ratio();
  // References blur the sizes, and not the log. One that differs much lacks servers, or has
  // overwrites.
  const double logged = logged_inflow(evidence, table).value_or(0);
  return (std::abs(logged - inflow) < inflow / 3 ? logged : inflow) * seconds / all_writes;
}

// Regions that have never flushed hold all their writes in memory.
std::optional<double> unflushed_bytes(const SizeEvidence& evidence, const ImportedTable& table) {
  Quotient size;
  for (const ImportedRegion& region : table.regions) {
    for (const Sighting& sighting : evidence.sightings.of(region.id)) {
      const SeenRegion& seen = *sighting.region;
      if (seen.files == 0 && seen.writes > 0 && seen.memstore_bytes && seen.bytes_step == 1)
        size.add(*seen.memstore_bytes, *seen.writes, seen.bytes_step);
    }
  }
  return size.value();
}

std::optional<double> cell_bytes(const SizeEvidence& evidence, ImportedTable& table) {
  Quotient cell;
  for (const SeenHFile& hfile : evidence.hfiles) {
    if (hfile.table != table.descriptor.name) continue;
    cell.add(hfile.cells * hfile.cell_bytes, hfile.cells, 0);
    if (hfile.row_bytes > 0) table.writes.key_bytes = hfile.row_bytes;
  }
  const LoggedFlushes& flushes = evidence.flushes;
  if (cell.count == 0) {
    cell.add(flushes.data_bytes > 0 ? flushes.data_bytes
                                    : flushes.file_bytes / table.compression_ratio(),
             flushes.cells, 0);
  }
  return cell.value();
}

bool expires(const FamilyDescriptor& family) {
  const auto ttl = family.values.find("TTL");
  return ttl != family.values.end() && parse_descriptor_ttl(ttl->second.value) < kTtlForever;
}

}  // namespace

void infer_sizes(const SizeEvidence& evidence, ImportedTable& table) {
  infer_compression(evidence, table);
  TableWrites& writes = table.writes;
  const double ratio = table.compression_ratio();
  observe_growth(evidence.series, ratio, writes);
  const bool is_counted = !writes.intervals.empty();  // or else a write is a logged cell
  const StoreGrowth growth = is_counted ? measure_growth(evidence.series, ratio) : StoreGrowth();
  const auto cell = cell_bytes(evidence, table);
  const auto by_growth = net_bytes(evidence, growth, table);

  // Net growth is what drives splits, unless expiry hides writes, which the model has by itself.
  const bool hidden = std::ranges::any_of(table.descriptor.families, expires);
  const Basis of_growth = {"the growth of stores and memstores, which is net of overwrites"};
  const std::vector<std::pair<std::optional<double>, Basis>> choices = {
      {hidden ? std::nullopt : by_growth, of_growth},
      {growth.memstore.value(), {"the growth of memstores between flushes"}},
      {is_counted || !writes.rate ? unflushed_bytes(evidence, table) : std::nullopt,
       {"the memstores of regions that have not flushed yet"}},
      {cell > by_growth ? cell : std::nullopt,
       {"a write is one cell of the mean size; snapshots further apart would tell", true}},
      {by_growth, {"nothing expired meanwhile; a server's log or hbase hfile -m would tell", true}},
      {kKilobyte,
       {"a write has 1 KB; snapshots further apart, a server's log or hbase hfile -m "
        "would tell",
        true}}};
  const auto& [bytes, basis] =
      *std::ranges::find_if(choices, [](const auto& choice) { return choice.first.has_value(); });
  writes.bytes = std::min(bytes.value_or(0), static_cast<double>(limits::kValueBytes));
  writes.bytes_basis = basis;
  if (cell)
    writes.columns =
        static_cast<int>(std::clamp<double>(std::round(writes.bytes / *cell), 1, limits::kColumns));
}

}  // namespace splitsim
