#pragma once

// Runs as bytes, for a store or another process. Only the same build of splitsim reads them.
#include <utility>

#include "cli/running/trial.h"

namespace splitsim {

std::string pack(const Digest& digest);
Digest unpack_digest(std::string_view bytes);

// What a study depends on: for each thing, its name and a hash of it.
using Fingerprint = std::vector<std::pair<std::string, std::uint64_t>>;

// Number `index` of `count`, from 1.
struct Shard {
  int index = 1;
  int count = 1;

  bool owns(std::size_t task) const { return static_cast<int>(task % count) == index - 1; }
  std::string text() const { return std::to_string(index) + "/" + std::to_string(count); }
};

struct StoreHeading {
  Shard shard;
  Fingerprint fingerprint;
};

std::string pack(const StoreHeading& heading);
StoreHeading unpack_heading(std::string_view bytes);

// A finished run: which task of which of a command's batches, and its packed digest.
struct Record {
  std::uint32_t batch = 0;
  std::uint64_t task = 0;
  std::string digest;
};

std::string pack(const Record& record);
Record unpack_record(std::string_view bytes);

}  // namespace splitsim
