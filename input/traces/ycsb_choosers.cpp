#include "input/traces/ycsb_choosers.h"

#include <algorithm>
#include <cmath>

#include "input/limits.h"

namespace splitsim {
namespace {

constexpr double kSkew = 0.99;

// The sum of r^-kSkew for r up to `count`: a few terms, and the integral for the rest.
double zeta(std::int64_t count) {
  constexpr std::int64_t kTerms = 200;
  double sum = 0;
  for (std::int64_t rank = 1; rank <= std::min(count, kTerms); ++rank)
    sum += std::pow(static_cast<double>(rank), -kSkew);
  const auto integral = [](std::int64_t to) {
    return std::pow(static_cast<double>(to) + 0.5, 1 - kSkew) / (1 - kSkew);
  };
  return count <= kTerms ? sum : sum + integral(count) - integral(kTerms);
}

// Ranks from 0, by the approximation of Gray and others that YCSB uses.
class Zipfian {
 public:
  explicit Zipfian(std::int64_t count) : count_(count), zeta_(zeta(count)) {
    if (count > 2)
      eta_ = (1 - std::pow(2 / static_cast<double>(count), 1 - kSkew)) / (1 - first_two_ / zeta_);
  }

  std::int64_t count() const { return count_; }

  std::int64_t draw(Random& random) const {
    const double chance = random.uniform();
    if (chance * zeta_ < first_two_) return chance * zeta_ < 1 ? 0 : 1;
    const double share = std::pow(eta_ * chance - eta_ + 1, 1 / (1 - kSkew));
    return std::min(count_ - 1, static_cast<std::int64_t>(static_cast<double>(count_) * share));
  }

 private:
  std::int64_t count_;
  double zeta_;
  double first_two_ = zeta(2);
  double eta_ = 0;
};

std::int64_t below(Random& random, std::int64_t count) {
  return static_cast<std::int64_t>(random.below(static_cast<std::size_t>(count)));
}

// Hot records are scattered over a range that leaves room for the run's inserts. YCSB draws again
// while it hits one that is not there yet.
RecordChooser scrambled_zipfian(const YcsbRecords& records) {
  constexpr std::int64_t kRanks = 10'000'000'001;
  constexpr int kMostDraws = 1000;
  const auto range = static_cast<std::uint64_t>(records.count + 2 * records.expected_inserts + 1);
  return [=, ranks = Zipfian(kRanks)](Random& random, std::int64_t latest) {
    for (int draw = 0; draw < kMostDraws; ++draw) {
      const std::int64_t record =
          records.first + static_cast<std::int64_t>(ycsb_hash(ranks.draw(random)) % range);
      if (record <= latest) return record;
    }
    return latest;
  };
}

RecordChooser hotspot(const YcsbProperties& properties, const YcsbRecords& records) {
  const auto hot = static_cast<std::int64_t>(static_cast<double>(records.count) *
                                             properties.number("hotspotdatafraction", 0.2, 0, 1));
  const double share = properties.number("hotspotopnfraction", 0.8, 0, 1);
  return [=](Random& random, std::int64_t /*latest*/) {
    const bool is_hot = hot == records.count || (hot > 0 && random.uniform() < share);
    return records.first + (is_hot ? below(random, hot) : hot + below(random, records.count - hot));
  };
}

RecordChooser exponential(const YcsbProperties& properties, const YcsbRecords& records) {
  const double percentile = properties.number("exponential.percentile", 95, 0.001, 99.999);
  const double mean = static_cast<double>(records.total) *
                      properties.number("exponential.frac", 0.8571428571, 1e-9, 1000) /
                      -std::log1p(-percentile / 100);
  // Drawing again while the age is too great leaves the same law, cut off.
  return [mean](Random& random, std::int64_t latest) {
    const double within = -std::expm1(-static_cast<double>(latest + 1) / mean);
    const double age = -mean * std::log1p(-random.uniform() * within);
    return std::max<std::int64_t>(0, latest - static_cast<std::int64_t>(age));
  };
}

}  // namespace

std::uint64_t ycsb_hash(std::uint64_t number) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (int shift = 0; shift < 64; shift += 8)
    hash = (hash ^ (number >> shift & 0xFF)) * 0x100000001B3;
  return hash >> 63 != 0 ? -hash : hash;
}

RecordChooser make_record_chooser(const YcsbProperties& properties, const YcsbRecords& records) {
  const std::string law =
      properties.word("requestdistribution",
                      {"uniform", "zipfian", "latest", "hotspot", "sequential", "exponential"});
  if (law == "zipfian") return scrambled_zipfian(records);
  if (law == "hotspot") return hotspot(properties, records);
  if (law == "exponential") return exponential(properties, records);
  if (law == "latest") {
    return [ages = Zipfian(records.total)](Random& random, std::int64_t latest) mutable {
      if (latest > ages.count() + ages.count() / 1000) ages = Zipfian(latest);
      return latest - ages.draw(random);
    };
  }
  return [records](Random& random, std::int64_t /*latest*/) {
    return records.first + below(random, records.count);
  };
}

LengthChooser make_length_chooser(const YcsbProperties& properties) {
  const std::int64_t most = properties.integer("fieldlength", 100, 0, limits::kValueBytes);
  const std::string law =
      properties.word("fieldlengthdistribution", {"constant", "uniform", "zipfian"});
  if (law == "constant") return [most](Random& /*random*/) { return most; };
  const std::int64_t least = properties.integer("minfieldlength", 1, 0, most);
  if (law == "uniform")
    return [=](Random& random) { return least + below(random, most - least + 1); };
  return [least, ranks = Zipfian(most - least + 1)](Random& random) {
    return least + ranks.draw(random);
  };
}

}  // namespace splitsim
