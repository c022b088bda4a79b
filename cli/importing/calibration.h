#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/decisions/speed_fit.h"
#include "input/exports/server_log.h"

namespace splitsim {

struct HardwareFigure {
  std::string_view name;  // in [hardware]
  std::optional<Estimate> estimate;
  std::string basis;  // or what the logs lack for it
};

// Every figure of [hardware] that logs can tell. Each log counts as that of one disk.
std::vector<HardwareFigure> calibrate(const std::vector<ServerLog>& logs);

// [hardware] and [hardware.range], with comments.
std::string hardware_toml(const std::vector<HardwareFigure>& figures);

}  // namespace splitsim
