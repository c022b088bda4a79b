// The job that writes a bulk load's HFiles.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "input/scenario.h"
#include "sim/cluster.h"
#include "workloads/bulk/job_rows.h"
#include "workloads/flow/key_template.h"
#include "workloads/stored/stored_part.h"
#include "workloads/stored/template_distribution.h"

namespace splitsim {

// A bulk load with its files read. Runs share it.
struct LoadModel {
  const BulkLoadSpec* spec;
  std::optional<KeyTemplate> key_template;
  std::optional<JobRows> real_rows;
  double file_size;
  std::vector<const LoadModel*> earlier_alike;  // loads of the same keys into the same family

  // The rows that the job writes, repeated keys included.
  double rows(const HFileFormat& format) const;
  Cells row() const;
};

struct LoadFile {
  int family;
  std::shared_ptr<const StoredPart> cells;
  std::int64_t bytes;
};

// One run's files of one load. Their cells point into this object.
class PreparedFiles {
 public:
  PreparedFiles(const LoadModel& model, const ClusterSpec& cluster, const TableSettings& table);

  // Files that end at the boundaries of these regions, and at the file size.
  std::vector<LoadFile> cut_on(const std::vector<Region*>& regions, Time now) const;
  // The loader's two halves of a file.
  std::vector<LoadFile> cut_again(const LoadFile& file, const Key& key) const;
  // The share of the rows that replace rows which are in the table by now.
  double overwriting_share(const Table& table, Time now) const;

 private:
  LoadFile make_file(int family, StoredPart cells, double extra_bytes_a_cell) const;
  void add_generated(const JobRows::Family& family, const KeyRange& range, Time now,
                     std::vector<LoadFile>& files) const;
  std::vector<LoadFile> deal_listed(const std::vector<Region*>& regions, Time now) const;

  const LoadModel& model_;
  const TableSettings& table_;
  std::optional<TemplateStream> stream_;
  std::shared_ptr<const TemplateDistribution> by_template_;
  std::vector<JobRows::Family> families_;  // none for a listing
  double rows_;
  Random random_;
};

}  // namespace splitsim
