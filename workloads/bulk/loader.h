#pragma once

#include <memory>

#include "sim/actor.h"
#include "sim/settings/setting_reader.h"
#include "workloads/bulk/prepared_files.h"

namespace splitsim {

struct LoaderSettings {
  Version version;
  int retries;
  int most_files_a_store;
  int threads;
  bool fails_on_stale_files;
};

LoaderSettings read_loader_settings(const SettingReader& site);

// HBase's completebulkload, with the job that prepares its files. It must outlive the cluster.
std::unique_ptr<Actor> make_loader(const LoadModel& model, const LoaderSettings& settings);

}  // namespace splitsim
