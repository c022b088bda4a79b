#include "workloads/stored/existing_regions.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "sim/storage/compaction_selection.h"
#include "workloads/stored/steady_files.h"
#include "workloads/stored/stored_part.h"
#include "workloads/stored/template_distribution.h"

namespace splitsim {
namespace {

// Appends follow this key, and the region's old data lies below it.
Key append_point(const KeyRange& range, const Alphabet& alphabet) {
  return spread_over(range, alphabet)->row_at(0.999);
}

class SharesField final : public KeyField {
 public:
  explicit SharesField(const std::vector<RegionSpec>& regions) {
    const Alphabet& alphabet = alphabet_of(regions);
    for (const RegionSpec& region : regions) {
      starts_.push_back(region.range.start);
      spreads_.push_back(spread_over(region.range, alphabet));
      below_.push_back(below_.back() + *region.share);
    }
    const double total = below_.back();
    for (double& share : below_) share /= total;
  }

  Value match(std::string_view text) const override {
    const auto index = static_cast<std::size_t>(
        std::upper_bound(starts_.begin(), starts_.end(), text) - starts_.begin() - 1);
    return {std::lerp(below_[index], below_[index + 1], spreads_[index]->share_below(text))};
  }

  Value append(double share, Key& key) const override {
    const auto index =
        static_cast<std::size_t>(std::ranges::upper_bound(below_, share) - below_.begin() - 1);
    key += spreads_[index]->row_at((share - below_[index]) / (below_[index + 1] - below_[index]));
    return {share};
  }

  Spectrum spectrum() const override { return Spectrum::uniform(kEndless, 1 / kEndless); }
  Spectrum spectrum_below(std::string_view text) const override {
    return Spectrum::uniform(match(text).below * kEndless, 1 / kEndless);
  }
  double mean_length() const override { return 1; }

 private:
  static constexpr double kEndless = 1e30;

  std::vector<Key> starts_;
  std::vector<DistributionRef> spreads_;
  std::vector<double> below_ = {0};
};

// What the streams bring one store at time 0.
struct Intensity {
  Cells row = row_cells(16, 1, 1024);
  double writes = 0;  // a second, as is the next
  double region_heap_bytes = 0;
};

Intensity intensity_of(const TableHistory& history, const KeyRange& range, int family) {
  Intensity intensity;
  double most = -1;
  for (const TemplateStream* stream : history.streams) {
    const double writes = stream->slice(range)->share_after(0).fraction * stream->pace().rate_at(0);
    intensity.region_heap_bytes += writes * stream->load().heap_bytes;
    if (stream->family() != family) continue;
    intensity.writes += writes;
    if (writes <= most) continue;
    most = writes;
    intensity.row = {stream->load().cells, 1, stream->load().data_bytes,
                     stream->load().cells * stream->keys().mean_length()};
  }
  return intensity;
}

struct Stretch {
  DistributionRef distribution;
  double low = 0;
  double high = 1;
};

std::vector<StoreFile> make_files(const TableHistory& history, const RegionSpec& region, int family,
                                  const Stretch& keys, Random& random) {
  const FamilySettings& settings = history.settings.families[family];
  const Intensity intensity = intensity_of(history, region.range, family);
  StoreHistory store{.family = settings};
  if (intensity.writes > 0) {
    const double by_size =
        static_cast<double>(history.settings.flush_size.bytes) / intensity.region_heap_bytes;
    store.flush_period =
        std::min(history.settings.flush_interval + 150 * kSecond, from_seconds(by_size));
    const Cells flushed =
        intensity.row * std::max(1.0, intensity.writes * to_seconds(store.flush_period));
    store.flush_bytes = static_cast<double>(lay_out_hfile(flushed, 1, settings.format).bytes);
  }
  std::vector<FileGroup> groups = region.files;
  std::erase_if(groups, [family](const FileGroup& group) { return group.family != family; });

  std::vector<StoreFile> files;
  Time older_until = -kNever;
  for (const SteadyFile& each : steady_files(groups, store, random)) {
    StoreFile& file =
        files.emplace_back(StoreFile{.bytes = std::llround(each.bytes),
                                     .sequence_id = static_cast<double>(files.size()),
                                     .modified = -each.age,
                                     .newest_cell = -each.age,
                                     .name = files.empty() ? store.name_of_oldest : random(),
                                     .is_reference = each.is_reference});
    const Cells cells =
        cells_on_disk(each.bytes / (each.is_reference ? 2 : 1), intensity.row, settings.format);
    const Time took = intensity.writes > 0 ? from_seconds(cells.rows / intensity.writes) : kNever;
    const Time oldest =
        std::min(file.modified, std::max({std::exchange(older_until, file.modified),
                                          file.modified - took, file.modified - settings.ttl}));
    file.content.add(std::make_unique<StoredPart>(keys.distribution, keys.low, keys.high,
                                                  region.range, cells, oldest, file.modified));
  }
  return files;
}

}  // namespace

const Alphabet& alphabet_of(const std::vector<RegionSpec>& regions) {
  std::vector<std::string_view> starts;
  starts.reserve(regions.size());
  for (const RegionSpec& region : regions) starts.emplace_back(region.range.start);
  return alphabet_of(starts);
}

std::vector<KeyPart> following_parts(const std::vector<RegionSpec>& regions, Follow follow) {
  if (follow == Follow::kSpread) return {{std::make_shared<SharesField>(regions)}};
  const Alphabet& alphabet = alphabet_of(regions);
  WeightedKeys points;
  for (const RegionSpec& region : regions) {
    if (*region.share > 0) points.emplace_back(append_point(region.range, alphabet), *region.share);
  }
  return {{choice_field(std::move(points))}, {.counter = Counter::kSequence, .width = 15}};
}

std::vector<ExistingRegion> make_existing_regions(const TableHistory& history, Random random) {
  const Alphabet& alphabet = alphabet_of(history.regions);
  const DistributionRef by_template =
      history.shapes_keys != nullptr ? std::make_shared<TemplateDistribution>(*history.shapes_keys)
                                     : nullptr;
  std::vector<ExistingRegion> regions;
  for (const RegionSpec& spec : history.regions) {
    Stretch keys;
    if (by_template)
      keys = {by_template, by_template->share_below(spec.range.start),
              by_template->share_below_end(spec.range)};
    if (!by_template || keys.high - keys.low < 1e-9) {
      const Key end = history.appended ? append_point(spec.range, alphabet) : spec.range.end;
      keys = {
          spread_over({spec.range.start, end > spec.range.start ? end : spec.range.end}, alphabet)};
    }
    ExistingRegion& region = regions.emplace_back(ExistingRegion{spec.range, spec.server, {}});
    for (int family = 0; family < std::ssize(history.settings.families); ++family)
      region.files.push_back(make_files(history, spec, family, keys, random));
  }
  return regions;
}

}  // namespace splitsim
