#include "workloads/bulk/prepared_files.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

namespace splitsim {

Cells LoadModel::row() const {
  constexpr double kUsualKeyLength = 16;
  if (real_rows) {
    Cells all;
    for (const JobRows::Family& family : real_rows->families) all += family.row * family.share;
    all.rows = 1;
    return all;
  }
  const double key_length = key_template ? key_template->mean_length() : kUsualKeyLength;
  return row_cells(key_length, spec->shape.columns,
                   static_cast<double>(spec->shape.column_name_bytes + spec->value_size));
}

double LoadModel::rows(const HFileFormat& format) const {
  if (spec->bytes) return std::max(1.0, cells_on_disk(*spec->bytes, row(), format).rows);
  return spec->rows.value_or(real_rows ? real_rows->rows : 0);
}

PreparedFiles::PreparedFiles(const LoadModel& model, const ClusterSpec& cluster,
                             const TableSettings& table)
    : model_(model), table_(table), random_(Random(cluster.seed).fork("bulk load")) {
  const BulkLoadSpec& spec = *model.spec;
  double rows = model.rows(table.families[spec.shape.family].format);
  if (model.real_rows) families_ = model.real_rows->families;
  if (model.key_template) {
    auto pace = std::make_shared<Pace>();
    pace->set_rate(0, rows / to_seconds(kDay));
    pace->set_rate(kDay, 0);
    const Time epoch_time = std::max<Time>(0, cluster.clock.epoch_time + spec.prepared - kDay);
    stream_.emplace(spec.shape, spec.value_size, cluster.settings.heap_layout, pace,
                    KeySpace(model.key_template->parts(cluster.seed), pace, epoch_time),
                    spec.key->text);
    by_template_ = std::make_shared<TemplateDistribution>(*stream_);
    families_ = {{spec.shape.family, by_template_, model.row(), 1}};
    if (!spec.bytes) rows = by_template_->rows();
  }
  rows_ = rows;
}

LoadFile PreparedFiles::make_file(int family, StoredPart cells, double extra_bytes_a_cell) const {
  const std::int64_t bytes =
      lay_out_hfile(cells.cells(), 1 + extra_bytes_a_cell, table_.families[family].format).bytes;
  return {family, std::make_shared<StoredPart>(std::move(cells)), bytes};
}

void PreparedFiles::add_generated(const JobRows::Family& family, const KeyRange& range, Time now,
                                  std::vector<LoadFile>& files) const {
  const Cells all_cells = family.row * (rows_ * family.share);
  const double end = family.distribution->share_below_end(range);
  const double half_a_row = 0.5 / all_cells.rows;
  const double rows_a_file = std::max(1.0, std::ceil(model_.file_size / family.row.data_bytes) - 1);
  for (double low = family.distribution->share_below(range.start); end - low >= half_a_row;) {
    double high = low + rows_a_file / all_cells.rows;
    if (end - high < half_a_row) high = end;
    files.push_back(
        make_file(family.index,
                  {family.distribution, low, high, range, all_cells * (high - low), now, now}, 0));
    // Full files differ by a few bytes of their indexes, and that orders them in a store.
    files.back().bytes +=
        static_cast<std::int64_t>(random_.fork(range.start).fork(files.size()).below(256));
    low = high;
  }
}

// Without keys, each family's files go to the regions in their order, and share a region by size.
std::vector<LoadFile> PreparedFiles::deal_listed(const std::vector<Region*>& regions,
                                                 Time now) const {
  std::vector<std::string_view> known_keys;
  for (const Region* region : regions) known_keys.emplace_back(region->range().start);
  std::map<int, std::vector<const PreparedFile*>> keyless;
  for (const PreparedFile& file : model_.spec->files) {
    if (file.keys) known_keys.emplace_back(file.keys->start);
    if (!file.keys) keyless[file.family].push_back(&file);
  }
  const Alphabet& alphabet = alphabet_of(known_keys);
  std::vector<LoadFile> files;
  const auto add = [&](const KeyRange& range, std::span<const PreparedFile* const> sharing) {
    const DistributionRef keys = spread_over(range, alphabet);
    double total = 0;
    for (const PreparedFile* file : sharing) total += file->bytes;
    double before = 0;
    for (const PreparedFile* file : sharing) {
      const Cells cells =
          cells_on_disk(file->bytes, model_.row(), table_.families[file->family].format);
      files.push_back(
          {file->family,
           std::make_shared<StoredPart>(keys, before / total, (before + file->bytes) / total, range,
                                        cells, now, now),
           std::llround(file->bytes)});
      before += file->bytes;
    }
  };
  for (const PreparedFile& file : model_.spec->files) {
    if (file.keys) add(*file.keys, std::array{&file});
  }
  for (const auto& [family, listed] : keyless) {
    for (std::size_t i = 0; i < regions.size(); ++i) {
      const auto first_of = [&, count = listed.size()](std::size_t region) {
        return (region * count + regions.size() - 1) / regions.size();
      };
      if (first_of(i) < first_of(i + 1))
        add(regions[i]->range(),
            std::span(listed).subspan(first_of(i), first_of(i + 1) - first_of(i)));
    }
  }
  return files;
}

std::vector<LoadFile> PreparedFiles::cut_on(const std::vector<Region*>& regions, Time now) const {
  if (families_.empty()) return deal_listed(regions, now);
  std::vector<LoadFile> files;
  for (const Region* region : regions) {
    for (const JobRows::Family& family : families_)
      add_generated(family, region->range(), now, files);
  }
  return files;
}

// The loader's writer adds an empty list of tags to each cell.
std::vector<LoadFile> PreparedFiles::cut_again(const LoadFile& file, const Key& key) const {
  std::vector<LoadFile> halves;
  for (const KeyRange& range : {KeyRange{"", key}, KeyRange{key, ""}}) {
    if (const auto half = file.cells->within(range, false))
      halves.push_back(make_file(file.family, static_cast<const StoredPart&>(*half), 2));
  }
  return halves;
}

double PreparedFiles::overwriting_share(const Table& table, Time now) const {
  const BulkLoadSpec& spec = *model_.spec;
  if (spec.overwrite) return *spec.overwrite;
  const HFileFormat& format = table_.families[spec.shape.family].format;
  const double rows = model_.rows(format);
  double earlier_sum = 0;
  double earlier_most = 0;
  const auto count = [&](double writes) {
    earlier_sum += writes;
    earlier_most = std::max(earlier_most, writes);
  };
  for (const LoadModel* load : model_.earlier_alike) count(load->rows(format));
  if (!stream_)
    return model_.real_rows && !spec.rows && !spec.bytes && earlier_most == rows ? 1 : 0;

  for (const Stream* stream : table.streams) {
    const auto* live = dynamic_cast<const TemplateStream*>(stream);
    if (live != nullptr && live->family() == spec.shape.family &&
        live->identity() == stream_->identity())
      count(live->sent_by(now));
  }
  if (stream_->keys().is_pure_sequence()) return std::min(1.0, earlier_most / rows);
  if (stream_->keys().overwrites() != KeySpace::Overwrites::kAnyTime || earlier_sum == 0) return 0;
  return std::clamp(
      1 - (by_template_->rows_after(earlier_sum + rows) - by_template_->rows_after(earlier_sum)) /
              by_template_->rows(),
      0.0, 1.0);
}

}  // namespace splitsim
