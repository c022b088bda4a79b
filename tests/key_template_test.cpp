// What a template's arithmetic says of a file, against writing the keys one by one.

#include "workloads/flow/key_template.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <memory>

#include "sim/base/text.h"
#include "support/files.h"
#include "support/key_generators.h"
#include "workloads/flow/template_stream.h"

namespace splitsim {
namespace {

constexpr int kWrites = 30'000;
constexpr int kWritesPerMillisecond = 5;
constexpr Time kLength = kWrites / kWritesPerMillisecond * kMillisecond;

TemplateStream stream_of(const std::string& text) {
  std::vector<InputFile> files;
  std::vector<std::string> warnings;
  const auto pace = std::make_shared<Pace>();
  pace->set_rate(0, 1000 * kWritesPerMillisecond);
  pace->set_rate(kLength, 0);
  KeySpace keys(KeyTemplate({.text = text}, files, warnings).parts(1), pace,
                kEpochMilliseconds * kMillisecond);
  return {{.columns = 1}, 100, HeapLayout(kGigabyte, 17, 0), pace, std::move(keys), text};
}

std::unique_ptr<Part> file_of(const TemplateStream& stream, int versions) {
  auto part = stream.slice({})->make_part({kWrites, 0, kWrites, 0, kLength});
  part->retain({versions, 0, -kNever});
  return part;
}

std::vector<Key> sorted_keys(const KeyGenerator& generator) {
  std::mt19937_64 bits(1);
  std::vector<Key> keys(kWrites);
  for (int write = 0; write < kWrites; ++write)
    keys[write] = generator.draw(bits, write, kEpochMilliseconds + write / kWritesPerMillisecond);
  std::ranges::sort(keys);
  return keys;
}

std::vector<Key> survivors_of(const std::vector<Key>& keys, std::size_t versions) {
  std::vector<Key> kept;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i < versions || keys[i - versions] != keys[i]) kept.push_back(keys[i]);
  }
  return kept;
}

double share_below(const std::vector<Key>& keys, const Key& key) {
  return static_cast<double>(std::ranges::lower_bound(keys, key) - keys.begin()) /
         static_cast<double>(keys.size());
}

// Chance alone moves a share of 30,000 draws by up to 0.003, one standard deviation.
void expect_same_places(const TemplateStream& stream, const std::vector<Key>& keys) {
  const std::vector<Key> rows = survivors_of(keys, 1);
  const auto file = file_of(stream, 1);
  for (const double share : {0.1, 0.37, 0.5, 0.9}) {
    const Key& row = rows[static_cast<std::size_t>(share * static_cast<double>(rows.size()))];
    for (const Key& key : {row, row.substr(0, row.size() - 1), row + "!"}) {
      SCOPED_TRACE(print_key(key));
      EXPECT_NEAR(stream.slice({"", key})->count(0, kWrites) / kWrites, share_below(keys, key),
                  0.012);
      EXPECT_NEAR(file->share_below(key), share_below(rows, key), 0.015);
    }
    EXPECT_NEAR(share_below(rows, file->row_at(share)), share, 0.015);
  }
}

void expect_same_survivors(const TemplateStream& stream, const std::vector<Key>& keys) {
  // The writes of a key that holds the time share a timestamp, which makes them one version.
  const bool has_time = stream.keys().overwrites() == KeySpace::Overwrites::kWithinMillisecond;
  const auto rows = static_cast<double>(survivors_of(keys, 1).size());
  for (const int versions : {1, 3}) {
    const auto cells = static_cast<double>(survivors_of(keys, has_time ? 1 : versions).size());
    EXPECT_NEAR(file_of(stream, versions)->cells().count, cells, 0.02 * cells) << versions;
    EXPECT_NEAR(file_of(stream, versions)->cells().rows, rows, 0.02 * rows) << versions;
  }
}

TEST(KeyTemplate, AgreesWithWritingEachKey) {
  for (const KeyGenerator& generator : key_generators()) {
    SCOPED_TRACE(generator.key_template);
    const TemplateStream stream = stream_of(generator.key_template);
    const std::vector<Key> keys = sorted_keys(generator);
    EXPECT_NEAR(stream.keys().mean_length(), static_cast<double>(keys[0].size()), 1e-9);
    expect_same_survivors(stream, keys);
    if (!generator.hashes) expect_same_places(stream, keys);
  }
}

TEST(KeyTemplate, PicksByWeightAmongKeysThatPrefixEachOther) {
  std::string lines;
  std::vector<double> weights;
  for (int key = 0; key < 3000; ++key) {
    weights.push_back(1 + key % 7 * 10);
    lines += std::to_string(key) + "\t" + std::to_string(weights.back()) + "\n";
  }
  const TestFiles files;
  const TemplateStream stream = stream_of("{pick:" + files.write("keys", lines) + "}|{uniform:4}");
  std::discrete_distribution<int> pick(weights.begin(), weights.end());
  const std::vector<Key> keys =
      sorted_keys({.draw = [&](std::mt19937_64& bits, std::int64_t, std::int64_t) {
        return std::to_string(pick(bits)) + "|" + std::to_string(bits() % 4);
      }});
  expect_same_survivors(stream, keys);
  expect_same_places(stream, keys);
}

TEST(KeyTemplate, ScattersHashedRanksEvenly) {
  const TemplateStream stream = stream_of("{hashed_zipf:1000000,0.5}");
  EXPECT_NEAR(stream.slice({"4", "8"})->count(0, kWrites) / kWrites, 0.25, 0.01);
  EXPECT_EQ(stream.slice({"g", ""})->count(0, kWrites), 0);
}

TEST(KeyTemplate, PassesThroughARangeWithAscendingKeys) {
  const TemplateStream stream = stream_of("{seq:6}");
  const auto slice = stream.slice({"001000", "0025"});
  EXPECT_EQ(slice->share_after(0).fraction, 0);
  EXPECT_EQ(slice->share_after(0).until, 1000);
  EXPECT_EQ(slice->share_after(1000).fraction, 1);
  EXPECT_EQ(slice->share_after(2500).fraction, 0);
  EXPECT_EQ(slice->count(0, kWrites), 1500);
}

}  // namespace
}  // namespace splitsim
