#include "sim/server/write_ahead_log.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/server/region_server.h"
#include "sim/server/warm_up.h"

namespace splitsim {

WriteAheadLog::WriteAheadLog(RegionServer& server)
    : server_(server), next_roll_bytes_(server.settings().wal.roll_bytes) {
  server_.set_alarm(Alarm::kWalAge,
                    server_.chore(server_.settings().wal.roll_period).next_after(server_.now()));
}

void WriteAheadLog::roll_if_full() {
  if (server_.gate().logged_bytes() >= next_roll_bytes_) roll();
}

void WriteAheadLog::roll_for_age() {
  roll();
  server_.gate().plan();
}

void WriteAheadLog::assume_earlier_rolls(Time period, Time span) {
  const WalSettings& settings = server_.settings().wal;
  for (Time ago = period; ago <= span && std::cmp_less(rolls_.size(), settings.max_logs);
       ago += std::max<Time>(1, period)) {
    rolls_.push_front({-ago, settings.roll_bytes});
  }
}

double WriteAheadLog::current_file_bytes() {
  return server_.gate().logged_bytes() - (next_roll_bytes_ - server_.settings().wal.roll_bytes);
}

WriteAheadLog::Size WriteAheadLog::unflushed() {
  drop_flushed_files();
  Size size{static_cast<int>(rolls_.size()) + 1, current_file_bytes()};
  for (const File& file : rolls_) size.bytes += file.bytes;
  return size;
}

void WriteAheadLog::roll() {
  const WalSettings& settings = server_.settings().wal;
  rolls_.push_back({server_.now(), current_file_bytes()});
  next_roll_bytes_ = server_.gate().logged_bytes() + settings.roll_bytes;
  server_.set_alarm(Alarm::kWalAge, server_.now() + settings.roll_period);

  if (std::cmp_greater(rolls_.size(), settings.max_logs)) flush_oldest_edits_if_too_many();
}

// A region pins every file with any edit of its own, from its oldest unflushed one on. It is taken
// to have edits in each file up to its last write.
void WriteAheadLog::drop_flushed_files() {
  warm_up(server_.regions());
  std::vector<std::pair<Time, Time>> edits;
  for (Region* region : server_.regions()) {
    server_.intake().settle(*region);
    Time oldest = kNever;
    Time newest = -kNever;
    for (const Store& store : region->stores) {
      oldest = std::min({oldest, store.memstore.oldest_edit,
                         store.flushing ? store.flushing->content.oldest() : kNever});
      newest = std::max({newest, store.memstore.empty() ? -kNever : store.memstore.newest_edit,
                         store.flushing ? store.flushing->newest_cell : -kNever,
                         store.files.empty() ? -kNever : store.files.back().newest_cell});
    }
    if (oldest <= newest) edits.emplace_back(oldest, newest);
  }
  std::vector<int> opened_minus_closed(rolls_.size() + 2);
  for (const auto& [oldest, newest] : edits) {
    ++opened_minus_closed[std::ranges::lower_bound(rolls_, oldest, {}, &File::ended) -
                          rolls_.begin()];
    --opened_minus_closed[std::ranges::lower_bound(rolls_, newest, {}, &File::ended) -
                          rolls_.begin() + 1];
  }
  std::size_t file = 0;
  int stores = 0;
  std::erase_if(rolls_,
                [&](const File& /*file*/) { return (stores += opened_minus_closed[file++]) == 0; });
}

void WriteAheadLog::flush_oldest_edits_if_too_many() {
  drop_flushed_files();
  if (std::cmp_less_equal(rolls_.size(), server_.settings().wal.max_logs)) return;

  for (Region* region : server_.regions()) {
    StoreSet pinning = 0;
    for (std::size_t i = 0; i < region->stores.size(); ++i) {
      if (region->stores[i].memstore.oldest_edit <= rolls_.front().ended)
        pinning |= StoreSet{1} << i;
    }
    if (pinning != 0) server_.flusher().request(*region, FlushTrigger::kWal, pinning);
  }
}

}  // namespace splitsim
