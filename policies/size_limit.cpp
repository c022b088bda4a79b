#include "policies/size_limit.h"

#include <fmt/format.h>

#include <limits>

#include "sim/base/text.h"

namespace splitsim {

SizeLimits::SizeLimits(const PolicyContext& context)
    : maximum(context.table.max_file_size),
      jitter(context.reader.real(
          {"hbase.hregion.max.filesize.jitter", "0.25",
           "Each time a region opens, its maximum moves by up to half this share either way."})),
      chosen_by(context.chosen_by) {
  constexpr Setting kInitial{"hbase.increasing.policy.initial.size", "-1",
                             "The first threshold of the stepping and increasing policies, if "
                             "above 0. Otherwise it is twice the flush size."};
  initial = context.reader.int64(kInitial);
  if (initial > 0) {
    explain_initial = fmt::format("the initial size of {} ({}, {})", print_bytes(initial),
                                  kInitial.name, context.reader.source_of(kInitial.name));
  } else {
    const SourcedSize& flush = context.table.flush_size;
    initial = 2 * std::min(flush.bytes, std::numeric_limits<std::int64_t>::max() / 2);
    explain_initial =
        fmt::format("twice the flush size of {} ({})", print_bytes(flush.bytes), flush.source);
  }
}

std::int64_t SizeLimits::draw_maximum(Random& random) const {
  constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();
  const double change = static_cast<double>(maximum.bytes) * (random.uniform() - 0.5) * jitter;
  if (change >= static_cast<double>(kLargest - maximum.bytes)) return kLargest;
  return maximum.bytes + static_cast<std::int64_t>(std::max(change, -0x1p62));
}

std::string SizeLimits::explain_maximum(std::int64_t drawn) const {
  std::string plain =
      fmt::format("the maximum of {} ({})", print_bytes(maximum.bytes), maximum.source);
  if (drawn == maximum.bytes) return plain;
  return fmt::format("{} with a jitter of {:+.1f}%", plain,
                     100 * (static_cast<double>(drawn) / static_cast<double>(maximum.bytes) - 1));
}

}  // namespace splitsim
