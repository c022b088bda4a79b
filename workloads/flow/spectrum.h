#pragma once

#include <vector>

namespace splitsim {

// How likely each of a set of keys is to be written: enough to say how many survive overwriting,
// for any number of keys. Keys within a fifth of one another's weight share a bucket.
class Spectrum {
 public:
  static int bucket_of(double weight);
  // The weight below which a key belongs to a later bucket than this.
  static double least_weight(int bucket);

  // `keys` keys of the same weight.
  static Spectrum uniform(double keys, double weight);

  void add(int bucket, double keys, double total_weight);
  void add(const Spectrum& other, double times = 1);
  // Every key of this set followed by every key of the other.
  Spectrum operator*(const Spectrum& other) const;

  double heaviest() const;
  // The expected cells left by `writes` writes when each key keeps at most `versions`. A write
  // hits a key with the key's weight over `total_weight`.
  double survivors(double writes, int versions, double total_weight) const;

 private:
  struct Bucket {
    double keys = 0;
    double weight = 0;  // of all together

    // Subtraction leaves rounding error behind.
    bool is_empty() const { return keys < 1e-4 || weight <= 0; }
  };

  int first_ = 0;
  std::vector<Bucket> buckets_;
};

}  // namespace splitsim
