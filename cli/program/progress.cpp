#include "cli/program/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "sim/base/text.h"

namespace splitsim {

Progress::~Progress() {
  if (shown_) std::fputs("\r\x1B[K", stderr);
}

void Progress::show(double share_done) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now < next_update_ || share_done <= 0) return;
  next_update_ = now + std::chrono::milliseconds(200);
  if (isatty(STDERR_FILENO) == 0) return;
  const double seconds_left =
      std::chrono::duration<double>(now - began_).count() * (1 - share_done) / share_done;
  std::fputs(fmt::format("\rsimulating: {:.0f}%, about {} left\x1B[K", 100 * share_done,
                         print_duration(from_seconds(std::ceil(std::max(0.0, seconds_left)))))
                 .c_str(),
             stderr);
  shown_ = true;
}

}  // namespace splitsim
