#include "sim/settings/server_settings.h"

#include <algorithm>

#include "sim/settings/setting_reader.h"

namespace splitsim {
namespace {

HeapLayout read_heap_layout(const SettingReader& site, const Jvm& jvm) {
  const bool chunks =
      site.flag({"hbase.hregion.memstore.mslab.enabled", "true",
                 "Copy cells into memstore chunks, which saves a few heap bytes a cell."});
  const int largest = site.int32({"hbase.hregion.memstore.mslab.max.allocation", "262144",
                                  "The largest cell that goes into a chunk."});
  return {jvm.heap, jvm.version, chunks ? largest : 0};
}

FlusherSettings read_flusher(const SettingReader& site, double heap, Time wake_period) {
  constexpr Setting kSize{
      "hbase.regionserver.global.memstore.size", "0.4",
      "The share of the heap at which all writes wait. Outside (0, 0.8] it is 0.4."};
  constexpr Setting kOldSize{"hbase.regionserver.global.memstore.upperLimit", "0.4",
                             "Its old name, used if the new one is unset."};
  constexpr Setting kLower{"hbase.regionserver.global.memstore.size.lower.limit", "0.95",
                           "The share of that limit at which the largest memstores are flushed."};
  constexpr Setting kOldLower{"hbase.regionserver.global.memstore.lowerLimit", "0.38",
                              "The same as a share of the heap, used if the new name is unset."};
  const float size = site.real(kSize);
  const float old_size = site.real(kOldSize);
  float upper = site.is_set(kSize.name) ? size : old_size;
  if (upper <= 0 || upper > 0.8F) upper = 0.4F;
  float lower = site.real(kLower);
  const float old_lower = site.real(kOldLower);
  if (!site.is_set(kLower.name) && site.is_set(kOldLower.name)) lower = old_lower / upper;
  if (lower <= 0)
    site.reject(site.is_set(kLower.name) ? kLower.name : kOldLower.name, "it must be above 0");

  return {
      .high_mark = heap * upper,
      .low_mark = heap * upper * std::min(lower, 1.0F),
      .handlers =
          std::max(1, site.int32({"hbase.hstore.flusher.count", "2", "Flushes that run at once."})),
      .blocking_wait =
          kMillisecond *
          site.int32({"hbase.hstore.blockingWaitTime", "90000",
                      "Milliseconds that a flush waits while a store has too many files."}),
      .check_period =
          kMillisecond *
          std::clamp<std::int64_t>(
              site.int64_or(
                  {"hbase.regionserver.flush.check.period", "",
                   "Milliseconds between looks for old edits. Default: the wake frequency."},
                  wake_period / kMillisecond),
              1, kDay),
      .periodic_delay_range =
          kSecond *
          site.int32({"hbase.regionserver.periodicmemstoreflusher.rangeofdelayseconds", "300",
                      "A periodic flush is put off by a random time below this many seconds."},
                     0),
  };
}

WalSettings read_wal(const SettingReader& site, double high_mark) {
  constexpr Setting kBlock{"hbase.regionserver.hlog.blocksize", "",
                           "The WAL's block size. Default: twice `dfs.blocksize`, taken as 128 MB "
                           "unless that is a plain number."};
  const std::string dfs_block = site.text({"dfs.blocksize", "134217728", "HDFS's block size."});
  const bool plain = !dfs_block.empty() && dfs_block.size() < 15 &&
                     dfs_block.find_first_not_of("0123456789") == std::string::npos;
  const auto block =
      static_cast<double>(site.int64_or(kBlock, (site.version() >= Version{1, 5} ? 2 : 1) *
                                                    (plain ? std::stoll(dfs_block) : 134217728)));
  const double roll_bytes = block * site.real({"hbase.regionserver.logroll.multiplier", "0.5",
                                               "The share of a block at which the WAL rolls."});
  if (roll_bytes < 1024) site.reject(kBlock.name, "the WAL would roll below 1 KB");
  const auto by_heap =
      site.version() >= Version{1, 2} ? static_cast<std::int64_t>(2 * high_mark / roll_bytes) : 0;
  return {
      .roll_bytes = roll_bytes,
      .roll_period = site.milliseconds({"hbase.regionserver.logroll.period", "3600000",
                                        "Milliseconds after which the WAL rolls anyway."},
                                       100),
      .max_logs = static_cast<int>(std::clamp<std::int64_t>(
          site.int64_or({"hbase.regionserver.maxlogs", "",
                         "More WALs than this force flushes. Default: twice the memstore limit "
                         "over the roll size, at least 32."},
                        std::max<std::int64_t>(32, by_heap)),
          0, 1000000000)),
      .splitters = site.int32({"hbase.regionserver.wal.max.splitters", "2",
                               "A dead server's WALs that each live one splits at once."},
                              1),
  };
}

ThrottleSettings read_throttle(const SettingReader& site) {
  const std::string controller = site.text(
      {"hbase.regionserver.throughput.controller", "PressureAwareCompactionThroughputController",
       "`NoLimitThroughputController` turns the compaction throttle off."});
  const std::int64_t lower = site.int64(
      {"hbase.hstore.compaction.throughput.lower.bound", "52428800",
       "Data bytes a second for all of a server's compactions, when no store has many files."},
      1);
  return {
      .enabled = !simple_class_name(controller).starts_with("NoLimit"),
      .lower_bound = static_cast<double>(lower),
      .higher_bound = static_cast<double>(site.int64(
          {"hbase.hstore.compaction.throughput.higher.bound", "104857600",
           "The same when a store is at the blocking count. Beyond that there is no limit."},
          1)),
      .off_peak_limit =
          static_cast<double>(site.int64({"hbase.hstore.compaction.throughput.offpeak",
                                          "9223372036854775807", "The same in off-peak hours."},
                                         1)),
      .chunk_bytes = std::max(
          1.0,
          static_cast<double>(site.int64_or(
              {"hbase.hstore.compaction.throughput.control.check.interval", "",
               "A compaction sleeps only after each this many bytes. Default: the lower bound."},
              lower))),
      .tune_period =
          kMillisecond * site.int32({"hbase.hstore.compaction.throughput.tune.period", "60000",
                                     "Milliseconds between adjustments of the limit."},
                                    1),
      .off_peak = read_off_peak_hours(site),
  };
}

CompactorSettings read_compactor(const SettingReader& site, Time wake_period) {
  return {
      .enabled = site.flag({"hbase.regionserver.compaction.enabled", "true",
                            "False drops every compaction request."}),
      .short_threads = site.int32(
          {"hbase.regionserver.thread.compaction.small", "1", "Threads for short compactions."}, 1),
      .long_threads = std::max(
          1, site.int32({"hbase.regionserver.thread.compaction.large", "1",
                         "Threads for long compactions. They take short ones when idle."})),
      .check_period =
          kMillisecond *
          std::clamp<std::int64_t>(site.int64_or({"hbase.regionserver.compaction.check.period", "",
                                                  "Milliseconds between the compaction checker's "
                                                  "ticks. Default: the wake frequency."},
                                                 wake_period / kMillisecond),
                                   1, kDay),
      .discharge_period =
          kMillisecond * site.int32({"hbase.hfile.compaction.discharger.interval", "120000",
                                     "Milliseconds between archivings of compacted files. Until "
                                     "then, compacted references still block a split."},
                                    1),
  };
}

ClientSettings read_client(const SettingReader& site) {
  const std::vector<Time> back_off =
      site.version() < Version{0, 98}
          ? std::vector<Time>{1, 1, 1, 2, 2, 4, 4, 8, 16, 32, 64}
          : std::vector<Time>{1, 2, 3, 5, 10, 20, 40, 100, 100, 100, 100, 200, 200};
  constexpr std::size_t kMostRetries = 1000;
  const Time pause = std::min(
      kDay,
      site.milliseconds(
          {"hbase.client.pause", "100", "Milliseconds that a client's back-off starts from."}, 1));
  const auto retries = static_cast<std::size_t>(
      site.int32({"hbase.client.retries.number", "15", "Retries before a write fails."}, 0));
  const Time timeout =
      site.milliseconds({"hbase.client.operation.timeout", "1200000",
                         "Milliseconds after which a write fails, whatever retries are left."},
                        1);
  ClientSettings client{};
  for (std::size_t retry = 0; retry < std::min(retries, kMostRetries); ++retry) {
    const Time after = client.patience() + pause * back_off[std::min(retry, back_off.size() - 1)];
    if (after > timeout) break;
    client.retry_after.push_back(after);
  }
  const int handlers = site.int32(
      {"hbase.regionserver.handler.count", "30",
       "Batches that can wait for memstore room, besides ten times as many in the call queue."},
      1);
  client.longest_hold = std::min(kMinute, 11 * kBatchPeriod * handlers);
  return client;
}

}  // namespace

DailyHours read_off_peak_hours(const SettingReader& reader) {
  return {reader.int32({"hbase.offpeak.start.hour", "-1", "The first off-peak hour, 0 to 23."}),
          reader.int32({"hbase.offpeak.end.hour", "-1", "The hour at which off-peak ends."})};
}

ServerSettings read_server_settings(const SettingReader& site, const Jvm& jvm) {
  const Time wake_period =
      kMillisecond * site.int32({"hbase.server.thread.wakefrequency", "10000",
                                 "Milliseconds between the wake-ups of a server's chores."},
                                1);
  const FlusherSettings flusher = read_flusher(site, jvm.heap, wake_period);
  return {
      .version = site.version(),
      .heap_layout = read_heap_layout(site, jvm),
      .flusher = flusher,
      .wal = read_wal(site, flusher.high_mark),
      .throttle = read_throttle(site),
      .compactor = read_compactor(site, wake_period),
      .client = read_client(site),
      .region_split_limit =
          site.int32({"hbase.regionserver.regionSplitLimit", "1000",
                      "A server with this many regions asks for no more splits."}),
      .close_threads = site.int32({"hbase.regionserver.executor.closeregion.threads", "3",
                                   "Regions that a server closes at once."},
                                  1),
      .open_threads = site.int32({"hbase.regionserver.executor.openregion.threads", "3",
                                  "Regions whose edits a server replays at once after a crash."},
                                 1),
      .report_period =
          site.milliseconds({"hbase.regionserver.msginterval", "3000",
                             "Milliseconds between a server's reports. Until its first, a new "
                             "server gets no regions and a new region has no size."},
                            1),
      .janitor_period = site.milliseconds({"hbase.catalogjanitor.interval", "300000",
                                           "Milliseconds between the janitor's runs. A merged "
                                           "region cannot merge again until it has been."},
                                          1),
      .session_timeout = site.milliseconds(
          {"zookeeper.session.timeout", "90000", "Milliseconds until the Master notices a crash."},
          0),
      .dispatch_delay = site.milliseconds(
          {"hbase.procedure.remote.dispatcher.delay.msec", "150",
           "Milliseconds that the Master gathers orders for a server before it sends them."},
          0),
      .separate_daughters =
          site.flag({"hbase.master.auto.separate.child.regions.after.split.enabled", "false",
                     "Open the upper daughter on another server."}),
  };
}

}  // namespace splitsim
