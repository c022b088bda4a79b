#include "sim/server/disk.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/server/region_server.h"

namespace splitsim {

Time Disk::Job::time_to_write(double amount) const {
  const double throttled = std::min(amount, left.throttled_bytes);
  const double seconds =
      (throttled > 0 ? throttled / throttled_rate : 0) + (amount - throttled) / free_rate;
  return left.overhead + from_seconds(seconds);
}

void Disk::start(const Work& work) {
  advance();
  jobs_.push_back({.left = work, .bytes = work.bytes, .began = server_.now()});
  plan();
}

void Disk::set_compaction_limit(double limit) {
  if (limit == compaction_limit_) return;
  advance();
  compaction_limit_ = limit;
  plan();
}

bool Disk::has_throttled_work() const {
  return std::ranges::any_of(jobs_, [](const Job& job) { return job.left.throttled_bytes > 0; });
}

void Disk::abort_at_next_check(std::uint32_t compaction, double check_bytes, Time check_period) {
  advance();
  Job& job =
      *std::ranges::find(jobs_, compaction, [](const Job& each) { return each.left.compaction; });
  if (check_period > 0) job.abort_at = Chore{job.began, check_period}.next_after(server_.now());
  if (check_bytes > 0) {
    const double between_checks = check_bytes / job.left.data_per_file_byte;
    const double to_check = between_checks - std::fmod(job.bytes - job.left.bytes, between_checks);
    if (to_check < job.left.bytes)
      job.abort_at = std::min(job.abort_at, server_.now() + job.time_to_write(to_check));
  }
  plan();
}

void Disk::drop_all() {
  jobs_.clear();
  plan();
}

void Disk::finish_due_job() {
  const auto due = std::ranges::min_element(jobs_, {}, &Job::ends);
  const Work work = due->left;
  const bool aborted = due->ends == due->abort_at;
  jobs_.erase(due);
  advance();
  plan();
  if (work.compaction == 0) {
    server_.flusher().finish(*work.region);
  } else {
    server_.compactor().finish(work.compaction, aborted);
  }
}

void Disk::advance() {
  const Time elapsed = server_.now() - std::exchange(advanced_to_, server_.now());
  for (Job& job : jobs_) {
    Work& left = job.left;
    const Time overhead = std::min(elapsed, left.overhead);
    const double seconds = to_seconds(elapsed - overhead);
    const double throttled = std::min(left.throttled_bytes, seconds * job.throttled_rate);
    const double free = std::max(0.0, seconds - throttled / job.throttled_rate) * job.free_rate;
    left.overhead -= overhead;
    left.throttled_bytes -= throttled;
    left.bytes = std::max(left.throttled_bytes, left.bytes - throttled - free);
  }
}

// The most that one job may take, so that those which want less leave the rest to the others.
double Disk::share_of_disk() const {
  const double disk_rate = server_.hardware().disk_rate;
  const auto demand = [](const Job& job) {
    return job.left.throttled_bytes > 0 ? job.throttled_rate : job.free_rate;
  };
  double share = disk_rate / static_cast<double>(jobs_.size());
  for (std::size_t round = 1; round < jobs_.size(); ++round) {
    double modest = 0;
    int greedy = 0;
    for (const Job& job : jobs_) {
      greedy += demand(job) > share ? 1 : 0;
      modest += demand(job) > share ? 0 : demand(job);
    }
    if (greedy == 0) return disk_rate;
    share = (disk_rate - modest) / greedy;
  }
  return share;
}

void Disk::plan() {
  Time first_end = kNever;
  if (!jobs_.empty()) {
    const auto compactions =
        std::ranges::count_if(jobs_, [](const Job& job) { return job.left.compaction != 0; });
    for (Job& job : jobs_) {
      job.free_rate = job.throttled_rate = job.left.rate;
      if (job.left.throttled_bytes <= 0) continue;
      job.throttled_rate = std::min(
          job.left.rate,
          compaction_limit_ / (static_cast<double>(compactions) * job.left.data_per_file_byte));
    }
    const double share = share_of_disk();
    for (Job& job : jobs_) {
      job.free_rate = std::min(job.free_rate, share);
      job.throttled_rate = std::min(job.throttled_rate, share);
      job.ends = std::min(job.abort_at, server_.now() + job.time_to_write(job.left.bytes));
      first_end = std::min(first_end, job.ends);
    }
  }
  server_.set_alarm(Alarm::kDisk, first_end);
}

}  // namespace splitsim
