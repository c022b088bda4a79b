#include "workloads/replay/sample_budget.h"

#include <algorithm>
#include <cassert>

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
  assert(static_cast<std::ptrdiff_t>(used_) > 0);
  is_short_ = true;
  std::vector<SampledPart*> parts = parts_;
  std::erase(parts, nullptr);
  std::vector<std::size_t> sizes(parts.size());
  std::ranges::transform(parts, sizes.begin(), &SampledPart::sampled_writes);
  const auto used_at = [&](std::size_t per_part) {
    std::size_t used = 0;
    for (const std::size_t size : sizes) used += std::min(size, per_part);
    return used;
  };
  per_part_ = std::min(per_part_, std::max(std::ranges::max(sizes), kLeastWritesPerPart));
  while (per_part_ > kLeastWritesPerPart && used_at(per_part_) > allowed_ / 10 * 9)
    per_part_ = std::max(kLeastWritesPerPart, per_part_ / 10 * 9);
  for (SampledPart* part : parts) part->thin_above(per_part_);
  std::erase_if(parts, [this](const auto* part) { return part->sampled_writes() <= per_part_; });
  if (!parts.empty()) count_rows();
  workers.for_each(parts.size(), [&](std::size_t i) { parts[i]->thin(); });
  // With very many parts, their least samples are over the budget.
  allowed_ = std::max(allowed_, used_ + used_ / 10);
}

}  // namespace splitsim
