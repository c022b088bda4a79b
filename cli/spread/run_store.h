#pragma once

// The finished runs of one shard: a file that grows by whole, checksummed records, so that a
// process that is killed loses only the runs that it was making.
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "cli/spread/packing.h"

namespace splitsim {

class RunStore {
 public:
  static constexpr std::string_view kExtension = ".runs";

  // To read.
  explicit RunStore(std::filesystem::path path);
  // To read and add to, by this process alone. A new file gets `heading`; any other must have it.
  RunStore(const std::filesystem::path& folder, const StoreHeading& heading);

  const std::filesystem::path& path() const { return path_; }
  const StoreHeading& heading() const { return heading_; }
  // Throws an InputError that names the file and the first difference.
  void require(const Fingerprint& fingerprint) const;

  // Visits the records of a batch, up to the first that is cut short or damaged.
  void read(std::uint32_t batch, const std::function<void(Record)>& visit);
  // From any thread, after a read(). It takes the place of what was damaged.
  void add(const Record& record);

 private:
  void read_heading();
  std::optional<std::string> read_frame();
  void write_frame(const std::string& bytes);

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  StoreHeading heading_;
  std::int64_t first_record_ = 0;
  std::int64_t sound_end_ = 0;
  std::mutex mutex_;
};

// The stores in these folders and below, or these files: one for each shard of one study, in order.
// One that is missing, doubled or of another study is an InputError.
std::vector<std::filesystem::path> find_shards(const std::vector<std::string>& places,
                                               const Fingerprint& fingerprint);

}  // namespace splitsim
