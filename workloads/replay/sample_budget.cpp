#include "workloads/replay/sample_budget.h"

#include <algorithm>

#include "workloads/replay/sampled_part.h"

namespace splitsim {
namespace {

constexpr std::size_t kLeastWritesPerPart = 128;

}  // namespace

std::size_t SampleBudget::join(SampledPart& part) {
  const std::scoped_lock lock(mutex_);
  if (free_tickets_.empty()) {
    free_tickets_.push_back(parts_.size());
    parts_.emplace_back();
  }
  const std::size_t ticket = free_tickets_.back();
  free_tickets_.pop_back();
  parts_[ticket] = &part;
  return ticket;
}

void SampleBudget::leave(std::size_t ticket) {
  const std::scoped_lock lock(mutex_);
  parts_[ticket] = nullptr;
  free_tickets_.push_back(ticket);
}

void SampleBudget::thin_parts(Workers& workers, const std::function<void()>& count_rows) {
  is_short_ = true;
  std::vector<SampledPart*> large;
  std::vector<std::size_t> sizes;
  std::size_t in_small = 0;
  for (SampledPart* part : parts_) {
    if (part == nullptr) continue;
    const std::size_t size = part->sampled_writes();
    if (size <= kLeastWritesPerPart) {
      in_small += size;
      continue;
    }
    large.push_back(part);
    sizes.push_back(size);
  }
  const auto used_at = [&](std::size_t per_part) {
    std::size_t used = in_small;
    for (const std::size_t size : sizes) used += std::min(size, per_part);
    return used;
  };
  per_part_ = std::min(per_part_, sizes.empty() ? kLeastWritesPerPart : std::ranges::max(sizes));
  while (per_part_ > kLeastWritesPerPart && used_at(per_part_) > allowed_ / 10 * 9)
    per_part_ = std::max(kLeastWritesPerPart, per_part_ / 10 * 9);
  if (!large.empty()) count_rows();
  workers.for_each(large.size(), [&](std::size_t i) {
    if (sizes[i] > per_part_) large[i]->thin();
  });
  // With very many parts, their least samples are over the budget.
  allowed_ = std::max(allowed_, used_ + used_ / 10);
}

}  // namespace splitsim
