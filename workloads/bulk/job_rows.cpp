#include "workloads/bulk/job_rows.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "input/key_file.h"
#include "input/salt.h"
#include "input/traces/trace_reader.h"
#include "workloads/replay/destinations.h"
#include "workloads/stored/key_sampler.h"
#include "workloads/stored/stored_part.h"

namespace splitsim {
namespace {

JobRows read_keys(const BulkLoadSpec& spec, std::vector<std::string>& warnings) {
  KeySampler sampler;
  double total_weight = 0;
  double total_length = 0;
  const auto add = [&](std::string_view key, double weight) {
    total_weight += weight;
    total_length += weight * static_cast<double>(key.size());
    sampler.add(key, weight);
  };
  if (const auto doubt = read_weighted_keys(*spec.keys, spec.escaped, add, spec.salt))
    warnings.push_back(*doubt);
  const KeySampler::Summary keys =
      sampler.finish(spec.rows || spec.bytes || sampler.heaviest() > 1);
  const Cells row = row_cells(total_length / total_weight, spec.shape.columns,
                              static_cast<double>(spec.shape.column_name_bytes + spec.value_size));
  return {keys.weight, {{spec.shape.family, keys.distribution, row, 1}}};
}

// Gathers one family's cells into rows, which are weighted by their bytes.
class FamilyRows {
 public:
  void add(std::string_view key, std::uint64_t key_hash, const Cells& cells) {
    if (bytes_ == 0 || key_hash != key_hash_) {
      end_row();
      key_ = key;
      key_hash_ = key_hash;
    }
    bytes_ += cells.data_bytes;
    total_ += cells;
  }

  bool empty() const { return total_.count == 0; }

  // Its `share` is as yet the number of its rows.
  JobRows::Family finish(int index, bool is_sample) {
    end_row();
    const KeySampler::Summary keys = sampler_.finish(is_sample);
    Cells row = total_ * (keys.weight / total_.data_bytes / keys.keys);
    row.rows = 1;
    return {index, keys.distribution, row, keys.keys};
  }

 private:
  void end_row() {
    if (bytes_ > 0) sampler_.add(key_, std::exchange(bytes_, 0));
  }

  KeySampler sampler_;
  Key key_;
  std::uint64_t key_hash_ = 0;
  double bytes_ = 0;
  Cells total_;
};

JobRows read_input(const BulkLoadSpec& spec, const TableDescriptor& table,
                   std::vector<std::string>& warnings) {
  WorkloadSpec workload{.shape = spec.shape, .trace = spec.input};
  workload.shape.table = 0;
  workload.trace->playback.origin = spec.origin;
  workload.trace->ignores_times = true;
  TableNames names{table.name};
  for (const FamilyDescriptor& family : table.families) names.families.push_back(family.name);
  Destinations destinations(workload, {names});
  const auto usual_qualifier = static_cast<double>(spec.shape.column_name_bytes -
                                                   std::ssize(names.families[spec.shape.family]));

  std::vector<FamilyRows> families(table.families.size());
  const auto reader = open_trace(*workload.trace);
  Key key;
  std::uint64_t key_hash = 0;
  for (RowBlock block; reader->read_block(block);) {
    destinations.assign(block, reader->facts());
    for (const TraceRow& row : block.rows) {
      if (row.kind != CellKind::kPut) continue;
      if (key.empty() || row.key_hash != key_hash) {
        key.clear();
        append_salt(key, key_hash = row.key_hash, spec.salt);
        key += row.key();
      }
      const double column_bytes = static_cast<double>(names.families[row.family].size()) +
                                  row.value_size +
                                  (row.column != 0 ? row.qualifier_size : usual_qualifier);
      families[row.family].add(key, key_hash,
                               row_cells(static_cast<double>(key.size()),
                                         row.column != 0 ? 1 : spec.shape.columns, column_bytes));
    }
  }
  std::ranges::copy(reader->facts().warnings, std::back_inserter(warnings));
  std::ranges::move(destinations.warnings(), std::back_inserter(warnings));

  JobRows job{};
  for (int index = 0; index < std::ssize(families); ++index) {
    if (families[index].empty()) continue;
    job.families.push_back(families[index].finish(index, spec.rows || spec.bytes));
    job.rows = std::max(job.rows, job.families.back().share);
  }
  if (job.families.empty())
    throw InputError(spec.input->file.at(0), "this file has no put for the table " + table.name);
  for (JobRows::Family& family : job.families) family.share /= job.rows;
  return job;
}

}  // namespace

JobRows read_job_rows(const BulkLoadSpec& spec, const TableDescriptor& table,
                      std::vector<std::string>& warnings) {
  return spec.keys ? read_keys(spec, warnings) : read_input(spec, table, warnings);
}

}  // namespace splitsim
