#include "cli/spread/run_store.h"

#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "cli/spread/fingerprint.h"
#include "input/key_hash.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMagic = 0x736E75722D6D6973;

struct Frame {
  std::uint64_t magic;
  std::uint64_t length;
  std::uint64_t checksum;
};

std::vector<fs::path> stores_in(const std::vector<std::string>& places) {
  std::vector<fs::path> paths;
  for (const std::string& place : places) {
    if (!fs::is_directory(place)) {
      paths.emplace_back(place);
      continue;
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(place)) {
      if (entry.path().extension() == RunStore::kExtension) paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  if (paths.empty()) throw InputError({places[0]}, "there is no shard here");
  return paths;
}

}  // namespace

RunStore::RunStore(fs::path path) : path_(std::move(path)) {
  file_.reset(std::fopen(path_.c_str(), "rb"));
  if (!file_)
    throw InputError({path_}, "cannot read it: " + std::generic_category().message(errno));
  read_heading();
}

RunStore::RunStore(const fs::path& folder, const StoreHeading& heading)
    : path_(folder /
            fmt::format("shard-{}-of-{}{}", heading.shard.index, heading.shard.count, kExtension)) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  file_.reset(std::fopen(path_.c_str(), "a+b"));
  if (!file_)
    throw InputError({"--store"}, fmt::format("cannot write {}: {}", path_.string(),
                                              std::generic_category().message(errno)));
  // Some cluster file systems have no locks.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw InputError({path_}, "another process is making this shard");
  if (fs::is_empty(path_)) write_frame(pack(heading));
  read_heading();
  require(heading.fingerprint);
}

void RunStore::read_heading() {
  std::rewind(file_.get());
  const std::optional<std::string> bytes = read_frame();
  if (!bytes) throw InputError({path_}, "this is not a shard of splitsim, or its start is damaged");
  heading_ = unpack_heading(*bytes);
  first_record_ = sound_end_;
}

void RunStore::require(const Fingerprint& fingerprint) const {
  if (const auto cause = difference(fingerprint, heading_.fingerprint))
    throw InputError({path_}, fmt::format("shard {} is of another study, which differs in {}",
                                          heading_.shard.text(), *cause));
}

std::optional<std::string> RunStore::read_frame() {
  Frame frame{};
  if (std::fread(&frame, sizeof frame, 1, file_.get()) != 1 || frame.magic != kMagic ||
      frame.length > fs::file_size(path_))
    return std::nullopt;
  std::string bytes(frame.length, '\0');
  if (std::fread(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
      hash_key(bytes) != frame.checksum)
    return std::nullopt;
  sound_end_ = ftello(file_.get());
  return bytes;
}

void RunStore::write_frame(const std::string& bytes) {
  const Frame frame{kMagic, bytes.size(), hash_key(bytes)};
  std::FILE* file = file_.get();
  if (ftruncate(fileno(file), sound_end_) != 0 || fseeko(file, 0, SEEK_END) != 0 ||
      std::fwrite(&frame, sizeof frame, 1, file) != 1 ||
      std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || std::fflush(file) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  sound_end_ = ftello(file);
}

void RunStore::read(std::uint32_t batch, const std::function<void(Record)>& visit) {
  fseeko(file_.get(), sound_end_ = first_record_, SEEK_SET);
  while (const std::optional<std::string> bytes = read_frame()) {
    if (Record record = unpack_record(*bytes); record.batch == batch) visit(std::move(record));
  }
}

void RunStore::add(const Record& record) {
  const std::string bytes = pack(record);
  const std::scoped_lock lock(mutex_);
  write_frame(bytes);
}

std::vector<fs::path> find_shards(const std::vector<std::string>& places,
                                  const Fingerprint& fingerprint) {
  std::vector<fs::path> by_index;
  fs::path first;
  for (const fs::path& path : stores_in(places)) {
    const RunStore store(path);
    store.require(fingerprint);
    const Shard shard = store.heading().shard;
    if (by_index.empty()) {
      by_index.resize(shard.count);
      first = path;
    }
    if (shard.count != std::ssize(by_index))
      throw InputError({path}, fmt::format("this is shard {}, but {} is one of {}", shard.text(),
                                           first.string(), by_index.size()));
    fs::path& place = by_index.at(shard.index - 1);
    if (!place.empty())
      throw InputError({path}, fmt::format("shard {} is doubled: it is in {} too", shard.text(),
                                           place.string()));
    place = path;
  }
  std::vector<std::string> missing;
  for (int index = 1; index <= std::ssize(by_index); ++index) {
    if (by_index[index - 1].empty())
      missing.push_back(Shard{index, static_cast<int>(by_index.size())}.text());
  }
  if (!missing.empty())
    throw InputError(
        {}, fmt::format("{} missing: {}", missing.size() > 1 ? "these shards are" : "this shard is",
                        fmt::join(missing, ", ")));
  return by_index;
}

}  // namespace splitsim
