// The sample of replayed keys, against keeping every write.

#include "workloads/replay/sampled_part.h"

#include <gtest/gtest.h>

#include <map>

#include "sim/base/random.h"
#include "support/key_generators.h"

namespace splitsim {
namespace {

constexpr double kBytes = 100;

// A part with the sieve that its store's tab would hold.
struct Filling : RowSieve {
  SampledPart part;
};

void write(Filling& filling, const Key& key, Time time, double bytes = kBytes) {
  filling.part.add({scramble(std::hash<Key>()(key)), time, bytes, key}, filling);
}

// Three flushes of a generator's keys, compacted into one part.
class Compacted {
 public:
  Compacted(const KeyGenerator& generator, int writes, std::size_t budget, int versions)
      : budget_(budget), part_(budget_, {}, 1, versions) {
    std::mt19937_64 bits(1);
    Workers workers(2);
    for (int number = 0; number < writes;) {
      Filling filling{{}, {budget_, {}, 1, versions}};
      SampledPart& flushed = filling.part;
      for (const int end = number + writes / 3; number < end; ++number) {
        const Key key = generator.draw(bits, number, kEpochMilliseconds + number);
        int& kept = versions_[key];
        kept = std::min(versions, kept + 1);
        write(filling, key, number);
        budget_.enforce(workers, [] {});
      }
      flushed.retain({versions, 0, -kNever});
      part_.absorb(flushed);
    }
    part_.retain({versions, 0, -kNever});
  }

  const Part& part() const { return part_; }
  const std::map<Key, int>& versions() const { return versions_; }

  double cells_in(const KeyRange& range) const {
    double cells = 0;
    for (const auto& [key, count] : versions_) cells += range.contains(key) ? count : 0;
    return cells;
  }

 private:
  SampleBudget budget_;
  SampledPart part_;
  std::map<Key, int> versions_;
};

TEST(SampledPart, IsExactWithinItsBudget) {
  for (const KeyGenerator& generator : key_generators()) {
    SCOPED_TRACE(generator.key_template);
    const Compacted file(generator, 6000, 100'000, 2);
    const double cells = file.cells_in({});
    EXPECT_EQ(file.part().cells().count, cells);
    EXPECT_EQ(file.part().cells().rows, file.versions().size());
    EXPECT_EQ(file.part().cells().data_bytes, cells * kBytes);
    const Key middle = file.part().row_at(0.5);
    EXPECT_NEAR(file.cells_in({"", middle}), cells / 2, 2);
    EXPECT_NEAR(file.part().within({middle, ""}, false)->cells().count, file.cells_in({middle, ""}),
                1e-6);
  }
}

// The budget leaves some 1,000 of 45,000 writes, so one standard deviation is about 3%.
TEST(SampledPart, EstimatesBeyondItsBudget) {
  for (const KeyGenerator& generator : key_generators()) {
    SCOPED_TRACE(generator.key_template);
    const Compacted file(generator, 45'000, 2000, 1);
    const double cells = file.cells_in({});
    EXPECT_NEAR(file.part().cells().count, cells, cells == 45'000 ? 0 : 0.1 * cells);
    EXPECT_EQ(file.part().first_row(), file.versions().begin()->first);
    EXPECT_EQ(file.part().last_row(), file.versions().rbegin()->first);
    EXPECT_NEAR(file.cells_in({"", file.part().row_at(0.5)}) / cells, 0.5, 0.06);
  }
}

TEST(SampledPart, KeepsTheNewestOfEachTimestampAndWhatHasNotExpired) {
  SampleBudget budget;
  Filling filling{{}, {budget, {}, 1, 3}};
  SampledPart& part = filling.part;
  write(filling, "old", 1, 1);
  write(filling, "a", 2, 10);
  write(filling, "a", 5, 100);
  write(filling, "a", 5, 1000);
  part.retain({3, 0, -kNever});
  EXPECT_EQ(part.cells().data_bytes, 1011);
  part.retain({3, 1, 4});
  EXPECT_EQ(part.cells().data_bytes, 1001) << "MIN_VERSIONS spares the newest of a row";
  part.retain({3, 0, 4});
  EXPECT_EQ(part.cells().data_bytes, 1000);
  EXPECT_EQ(part.last_row(), "a");
}

// 40,000 rows of two columns, of which a later file deletes every fourth.
TEST(SampledPart, EstimatesDeletesBeyondItsBudget) {
  SampleBudget budget(4000);
  Workers workers(1);
  SampledPart puts(budget, {}, 1, 1);
  SampledPart deletes(budget, {}, 1, 1);
  RowSieve of_puts;
  RowSieve of_deletes;
  for (int row = 0; row < 40'000; ++row) {
    const Key key = std::to_string(row);
    for (const std::uint32_t column : {1, 2})
      puts.add({scramble(row), 1, kBytes, key, column}, of_puts);
    if (row % 4 == 1)
      deletes.add({scramble(row), 2, 30, key, 0, CellKind::kDeleteFamily}, of_deletes);
    budget.enforce(workers, [] {});
  }
  puts.retain({1, 0, -kNever});
  deletes.retain({1, 0, -kNever});
  EXPECT_NEAR(puts.cells().count, 80'000, 1e-6);
  EXPECT_NEAR(deletes.cells().count, 10'000, 1e-6);
  puts.absorb(deletes);
  puts.retain({1, 0, -kNever});
  EXPECT_NEAR(puts.cells().count, 70'000, 3500);
  puts.retain({.max_versions = 1, .expired_before = -kNever, .meets_all_files = true});
  EXPECT_NEAR(puts.cells().data_bytes, 60'000 * kBytes, 4000 * kBytes);
  EXPECT_NEAR(puts.cells().rows, 30'000, 2000);
}

}  // namespace
}  // namespace splitsim
