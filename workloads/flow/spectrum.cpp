#include "workloads/flow/spectrum.h"

#include <algorithm>
#include <cmath>

namespace splitsim {
namespace {

constexpr double kBucketsPerHalving = 4;
constexpr double kOffset = 0.37;  // keeps round weights away from the buckets' edges

// The mean of the lesser of `versions` and a binomial count.
double kept_versions(double writes, double chance, int versions) {
  const double mean = writes * chance;
  const double margin = 6 * std::sqrt(mean) + 6;
  if (chance >= 1 || mean - margin > versions) return std::min<double>(mean, versions);
  if (mean + margin < versions || writes <= versions) return mean;
  if (versions == 1 && mean < 1e-3) return mean * (1 - (mean - chance) / 2);
  const double log_of_none = writes * std::log1p(-chance);
  if (versions == 1) return -std::expm1(log_of_none);
  if (mean > 500) return std::min<double>(mean, versions);
  if (mean < 1e-3) return mean;
  double exactly = std::exp(log_of_none);
  double missing = 0;
  for (int count = 0; count < versions; ++count) {
    missing += (versions - count) * exactly;
    exactly *= (writes - count) / (count + 1) * chance / (1 - chance);
  }
  return versions - missing;
}

}  // namespace

int Spectrum::bucket_of(double weight) {
  return static_cast<int>(kOffset - kBucketsPerHalving * std::log2(std::max(weight, 1e-300)));
}

double Spectrum::least_weight(int bucket) {
  return std::exp2((kOffset - bucket - 1) / kBucketsPerHalving);
}

Spectrum Spectrum::uniform(double keys, double weight) {
  Spectrum spectrum;
  spectrum.add(bucket_of(weight), keys, keys * weight);
  return spectrum;
}

void Spectrum::add(int bucket, double keys, double total_weight) {
  if (keys == 0) return;
  if (buckets_.empty()) first_ = bucket;
  if (bucket < first_) {
    buckets_.insert(buckets_.begin(), first_ - bucket, {});
    first_ = bucket;
  }
  const auto index = static_cast<std::size_t>(bucket - first_);
  if (index >= buckets_.size()) buckets_.resize(index + 1);
  buckets_[index].keys += keys;
  buckets_[index].weight += total_weight;
}

void Spectrum::add(const Spectrum& other, double times) {
  int bucket = other.first_;
  for (const Bucket& each : other.buckets_) add(bucket++, times * each.keys, times * each.weight);
}

// Buckets add, so a key lands in the same one however its set was put together.
Spectrum Spectrum::operator*(const Spectrum& other) const {
  constexpr double kMostKeys = 1e100;  // as good as endless, and far from overflow
  Spectrum product;
  if (buckets_.empty() || other.buckets_.empty()) return product;
  product.first_ = first_ + other.first_;
  product.buckets_.resize(buckets_.size() + other.buckets_.size() - 1);
  for (std::size_t i = 0; i < buckets_.size(); ++i) {
    for (std::size_t j = 0; j < other.buckets_.size(); ++j) {
      product.buckets_[i + j].keys +=
          std::min(kMostKeys, buckets_[i].keys * other.buckets_[j].keys);
      product.buckets_[i + j].weight += buckets_[i].weight * other.buckets_[j].weight;
    }
  }
  return product;
}

double Spectrum::heaviest() const {
  const auto found = std::ranges::find(buckets_, false, &Bucket::is_empty);
  return found == buckets_.end() ? 0 : found->weight / found->keys;
}

double Spectrum::survivors(double writes, int versions, double total_weight) const {
  double sum = 0;
  for (const Bucket& bucket : buckets_) {
    if (!bucket.is_empty())
      sum += bucket.keys *
             kept_versions(writes, std::min(1.0, bucket.weight / (bucket.keys * total_weight)),
                           versions);
  }
  return sum;
}

}  // namespace splitsim
