#include "cli/spread/spreader.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>

#include "cli/program/output.h"
#include "cli/spread/fingerprint.h"
#include "cli/spread/team.h"
#include "input/limits.h"

namespace splitsim {
namespace {

std::optional<Shard> shard_option(const Arguments& arguments) {
  const auto text = arguments.text("shard");
  if (!text) return std::nullopt;
  const std::size_t slash = text->find('/');
  const std::int64_t index = to_integer(text->substr(0, slash)).value_or(0);
  const std::int64_t count =
      slash == std::string::npos ? 0 : to_integer(text->substr(slash + 1)).value_or(0);
  if (index < 1 || index > count || count > limits::kRuns)
    throw InputError({"--shard"},
                     fmt::format("expected I/N, with I from 1 to N and N at most {}, and got {}",
                                 limits::kRuns, in_quotes(*text)));
  if (!arguments.has("store"))
    throw InputError({"--shard"}, "this needs --store DIR, where the shard leaves its runs");
  return Shard{static_cast<int>(index), static_cast<int>(count)};
}

void accept(const std::vector<Task>& tasks, const Record& record) {
  const Task& task = tasks.at(record.task);
  task.trial->accept(task.run, unpack_digest(record.digest));
}

}  // namespace

Spreader::Spreader(const Arguments& arguments, int jobs)
    : arguments_(arguments), jobs_(jobs), shard_(shard_option(arguments)), peers_(join_peers()) {
  if (arguments.has("gather") && (shard_ || peers_ || arguments.has("store")))
    throw InputError(
        {},
        "gather takes the shards' command without --shard and --store, and runs as one process");
}

void Spreader::run(std::deque<Trial>& trials, const std::vector<InputFile>& inputs, bool is_last) {
  const std::vector<Task> tasks = tasks_of(trials);
  if (batch_ == 0 && arguments_.has("gather")) {
    gather(fingerprint_of(arguments_, inputs, trials), tasks);
  } else if (!peers_ && !arguments_.has("store")) {
    run_trials(trials, jobs_);
  } else {
    if (batch_ == 0) begin(fingerprint_of(arguments_, inputs, trials));
    leads() ? lead(tasks, is_last || shard_) : follow(tasks, is_last || shard_);
  }
  ++batch_;
  if (!is_last && !shard_) return;
  if (peers_) peers_->part();
  if (shard_ || !leads()) throw ShareDone();
}

void Spreader::begin(const Fingerprint& fingerprint) {
  if (leads() && arguments_.has("store"))
    store_.emplace(*arguments_.text("store"), StoreHeading{shard_.value_or(Shard()), fingerprint});
  if (peers_) agree_on_study(*peers_, fingerprint);
}

void Spreader::gather(const Fingerprint& fingerprint, const std::vector<Task>& tasks) {
  const std::vector<std::filesystem::path> paths =
      find_shards(arguments_.all("gather"), fingerprint);
  std::vector<bool> found(tasks.size());
  for (const std::filesystem::path& path : paths) {
    RunStore(path).read(0, [&](const Record& record) {
      if (!found.at(record.task)) accept(tasks, record);
      found[record.task] = true;
    });
  }
  std::map<std::size_t, double> missing;  // by shard
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    if (!found[task]) ++missing[task % paths.size()];
  }
  std::vector<std::string> unfinished;
  for (const auto& [index, runs] : missing)
    unfinished.push_back(fmt::format("{}/{} ({}) lacks {}", index + 1, paths.size(),
                                     paths[index].string(), counted(runs, "run")));
  if (!unfinished.empty())
    throw InputError({},
                     fmt::format("start these shards again, which makes only what is missing: {}",
                                 fmt::join(unfinished, "; ")));
}

void Spreader::lead(const std::vector<Task>& tasks, bool is_last) {
  // The other processes need the results to choose the next batch.
  std::vector<std::string> shared(peers_ && !is_last ? tasks.size() : 0);
  const auto use = [&](const Record& record) {
    if (!shard_) accept(tasks, record);
    if (!shared.empty()) shared[record.task] = record.digest;
  };
  std::vector<bool> stored(tasks.size());
  if (store_) {
    store_->read(batch_, [&](const Record& record) {
      if (!stored.at(record.task)) use(record);
      stored[record.task] = true;
    });
  }
  std::vector<std::size_t> missing;
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    if (!stored[task] && shard_.value_or(Shard()).owns(task)) missing.push_back(task);
  }
  if (store_ && !tasks.empty()) {
    print_note(fmt::format("{}: {} stored, {} to make", store_->path().string(),
                           counted(static_cast<double>(std::ranges::count(stored, true)), "run"),
                           missing.size()));
  }

  TaskQueue queue(missing);
  const auto next = [&queue] { return queue.next(); };
  const auto take = [&](const Record& record) {
    if (store_) store_->add(record);
    use(record);
  };
  // After a failure on either thread, no task is handed out any more.
  const auto stopping_on_failure = [&](const std::function<void()>& work) {
    const std::shared_ptr<void> stop(nullptr, [&](void* /*nothing*/) { queue.drop_the_rest(); });
    work();
  };
  std::future<void> serving;
  if (peers_)
    serving = std::async(std::launch::async, stopping_on_failure,
                         [&] { lead_batch(*peers_, next, take); });
  stopping_on_failure([&] {
    run_tasks(tasks, jobs_,
              {missing.size() / (peers_ ? peers_->size() : 1), next,
               [&](std::size_t task, const Digest& digest) {
                 take({batch_, task, pack(digest)});
               }});
  });
  if (!peers_) return;
  serving.get();
  for (int rank = 1; rank < peers_->size(); ++rank) {
    for (const std::string& digest : shared) peers_->send(rank, digest);
  }
}

void Spreader::follow(const std::vector<Task>& tasks, bool is_last) {
  follow_batch(*peers_, tasks, jobs_, batch_);
  for (std::size_t task = 0; task < tasks.size() && !is_last; ++task)
    accept(tasks, {batch_, task, peers_->receive(0).second});
}

}  // namespace splitsim
