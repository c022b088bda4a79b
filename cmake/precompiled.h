#pragma once

// In unoptimised builds fmt turns on -Og for itself. GCC then leaves __OPTIMIZE__ defined, and the
// processor's intrinsics, which Eigen uses, no longer compile.
#define FMT_GCC_PRAGMA(pragma)
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>
