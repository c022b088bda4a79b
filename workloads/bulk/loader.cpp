#include "workloads/bulk/loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "sim/base/text.h"

namespace splitsim {
namespace {

class Loader final : public Actor {
 public:
  Loader(const LoadModel& model, const LoaderSettings& settings)
      : model_(model), spec_(*model.spec), settings_(settings) {}

  void start(Cluster& cluster) override {
    cluster_ = &cluster;
    cluster.at(spec_.prepared, [this] {
      cluster_->catch_up();
      job_.emplace(model_, cluster_->spec(), cluster_->table(table()).definition->settings);
      waiting_ = job_->cut_on(cluster_->regions_of(table()), cluster_->now());
      files_ = waiting_.size();
      cluster_->at(spec_.at, [this] { begin(); });
    });
  }

 private:
  // The files for one region, which go in one call.
  using Group = std::vector<LoadFile>;

  int table() const { return spec_.shape.table; }
  const Hardware& hardware() const { return cluster_->spec().hardware; }

  void begin() {
    overwriting_share_ = job_->overwriting_share(cluster_->table(table()), cluster_->now());
    cluster_->report(cluster_->event(
        EventKind::kAction, table(), "bulk_load",
        fmt::format("began to load {}", counted(static_cast<double>(files_), "file"))));
    cluster_->at(cluster_->now() + hardware().load_time, [this] { run_round(); });
  }

  bool has_tried_enough(std::size_t regions) const {
    if (settings_.version < Version{1, 2})
      return settings_.retries != 0 && rounds_ >= settings_.retries;
    return rounds_ >= settings_.retries && std::cmp_greater(rounds_, regions);
  }

  // A file that spans regions is cut in two at the middle one, and both halves wait for the next
  // round.
  void run_round() {
    if (waiting_.empty()) return finish("loaded", "");
    cluster_->catch_up();
    const std::vector<Region*>& regions = cluster_->regions_of(table());
    if (has_tried_enough(regions.size()))
      return finish(
          "too_many_rounds",
          fmt::format("it gave up after {} rounds (hbase.bulkload.retries.number)", rounds_));
    ++rounds_;
    std::map<std::size_t, Group> groups;
    std::vector<Time> threads(std::min<std::size_t>(settings_.threads, waiting_.size()),
                              cluster_->now());
    for (const LoadFile& file : std::exchange(waiting_, {})) {
      const std::size_t first = Cluster::index_of(regions, file.cells->first_row());
      const std::size_t last = Cluster::index_of(regions, file.cells->last_row());
      Time& thread = *std::ranges::min_element(threads) += hardware().flush_overhead;
      if (last <= first) {
        groups[first].push_back(file);
        continue;
      }
      if (settings_.fails_on_stale_files)
        return finish("stale_files",
                      "a file spans several regions, and "
                      "hbase.loadincremental.fail.if.need.split.hfile is set");
      ++files_cut_;
      for (const LoadFile& half : job_->cut_again(file, regions[(first + last) / 2]->range().end)) {
        bytes_cut_ += waiting_.emplace_back(half).bytes;
        thread += from_seconds(static_cast<double>(half.bytes) / hardware().compaction_rate);
      }
    }
    for (auto& [index, group] : groups) {
      note_crowding(group, regions[index]->range());
      unsent_.push_back(std::move(group));
    }
    cluster_->at(std::ranges::max(threads),
                 [this] { failure_ ? finish(failure_->cause, failure_->reason) : send_more(); });
  }

  void note_crowding(const Group& group, const KeyRange& range) {
    std::map<int, int> by_family;
    for (const LoadFile& file : group) ++by_family[file.family];
    for (const auto& [family, count] : by_family) {
      if (count <= settings_.most_files_a_store || failure_) continue;
      failure_ = {
          "too_many_files",
          fmt::format("{} files were for one family of the region {}, and it takes at most {} "
                      "(hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily); pre-split the "
                      "table, or write larger files",
                      count, print_range(range), settings_.most_files_a_store)};
    }
  }

  void send_more() {
    while (!unsent_.empty() && calls_ < settings_.threads && !failure_) {
      ++calls_;
      send(std::make_shared<Group>(std::move(unsent_.front())), 0, cluster_->now());
      unsent_.pop_front();
    }
    if (calls_ == 0) failure_ ? finish(failure_->cause, failure_->reason) : run_round();
  }

  void end_call() {
    cluster_->at(cluster_->now() + hardware().flush_overhead, [this] {
      --calls_;
      send_more();
    });
  }

  void send(const std::shared_ptr<Group>& group, std::size_t attempt, Time first_sent) {
    Region& region = cluster_->region_holding(table(), group->front().cells->first_row());
    if (!region.starts_work()) {
      const std::vector<Time>& retry_after = cluster_->spec().settings.client.retry_after;
      if (attempt < retry_after.size())
        return cluster_->at(first_sent + retry_after[attempt],
                            [=, this] { send(group, attempt + 1, first_sent); });
      failure_ = {"region_offline", fmt::format("the region {} stayed offline through all retries",
                                                print_range(region.range()))};
      return end_call();
    }
    const bool fits = std::ranges::all_of(*group, [&region](const LoadFile& file) {
      return region.range().contains(file.cells->first_row()) &&
             region.range().contains(file.cells->last_row());
    });
    if (!fits) {
      waiting_.insert(waiting_.end(), group->begin(), group->end());
      return end_call();
    }
    // The flush gives the files their sequence id. It checks for neither a split nor a compaction.
    const bool flushes = !region.flush.running;
    const auto load = [this, &region, group, flushes,
                       with_master =
                           cluster_->callback_from(*region.server, [this] { end_call(); })] {
      if (region.crashed) waiting_.insert(waiting_.end(), group->begin(), group->end());
      if (!region.crashed) add_files(region, *group, flushes);
      with_master();
    };
    flushes ? region.server->flusher().flush_directly(region, FlushTrigger::kRequested, load)
            : region.server->after_flush(region, load);
  }

  void add_files(Region& region, const Group& group, bool after_own_flush) {
    std::vector<std::vector<StoreFile>> files(region.stores.size());
    std::vector<double> loaded(region.stores.size());
    for (const LoadFile& file : group) loaded[file.family] += static_cast<double>(file.bytes);
    for (const LoadFile& file : group) {
      auto cells = std::make_unique<StoredPart>(*file.cells);
      cells->overwrite(
          std::min(overwriting_share_,
                   static_cast<double>(region.stores[file.family].bytes) / loaded[file.family]));
      StoreFile& added = files[file.family].emplace_back(StoreFile{.bytes = file.bytes,
                                                                   .modified = spec_.prepared,
                                                                   .newest_cell = spec_.prepared,
                                                                   .name = region.random()});
      added.content.add(std::move(cells));
      bytes_loaded_ += file.bytes;
    }
    region.server->bulk_load(region, std::move(files), after_own_flush);
  }

  void finish(std::string_view cause, const std::string& failure) {
    std::string reason =
        failure.empty()
            ? fmt::format("loaded {} from {} in {}", print_bytes(bytes_loaded_),
                          counted(static_cast<double>(files_), "file"), counted(rounds_, "round"))
            : fmt::format("the loader aborted with {} loaded: {}", print_bytes(bytes_loaded_),
                          failure);
    if (files_cut_ > 0)
      reason += fmt::format(
          "; regions had split since the files were prepared, so it cut {} again and rewrote {}",
          counted(files_cut_, "file"), print_bytes(bytes_cut_));
    Event event = cluster_->event(EventKind::kBulkLoad, table(), cause, std::move(reason));
    event.began = spec_.at;
    event.bytes = bytes_loaded_;
    event.threshold = bytes_cut_;
    event.count = rounds_;
    cluster_->report(std::move(event));
  }

  const LoadModel& model_;
  const BulkLoadSpec& spec_;
  const LoaderSettings& settings_;
  Cluster* cluster_ = nullptr;
  std::optional<PreparedFiles> job_;
  double overwriting_share_ = 0;
  std::vector<LoadFile> waiting_;  // for the next round
  std::deque<Group> unsent_;
  int calls_ = 0;
  std::optional<Refusal> failure_;

  std::size_t files_ = 0;
  int rounds_ = 0;
  int files_cut_ = 0;
  std::int64_t bytes_cut_ = 0;
  std::int64_t bytes_loaded_ = 0;
};

}  // namespace

LoaderSettings read_loader_settings(const SettingReader& site) {
  return {site.version(),
          site.int32({"hbase.bulkload.retries.number", "10",
                      "Rounds after which the loader gives up, or one more than the table's "
                      "regions if that is more."}),
          site.int32({"hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily", "32",
                      "More files than this for one store in one round abort the load."}),
          site.int32({"hbase.loadincremental.threads.max", "8",
                      "Files that the loader cuts, and regions that it loads, at once. HBase's "
                      "default is the loader's number of cores."},
                     1),
          site.flag({"hbase.loadincremental.fail.if.need.split.hfile", "false",
                     "Abort in place of cutting a file that spans regions."})};
}

std::unique_ptr<Actor> make_loader(const LoadModel& model, const LoaderSettings& settings) {
  return std::make_unique<Loader>(model, settings);
}

}  // namespace splitsim
