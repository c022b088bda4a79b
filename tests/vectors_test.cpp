// Every row of tests/vectors, which HBase's own classes produced.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <optional>

#include "policies/presplit.h"
#include "sim/base/input_error.h"
#include "sim/base/key.h"
#include "sim/settings/descriptor_values.h"
#include "sim/storage/compaction_policy.h"
#include "sim/storage/store_file.h"
#include "support/files.h"
#include "workloads/replay/sampled_part.h"

namespace splitsim {
namespace {

Key from_hex(const std::string& hex) {
  Key key;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    key += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  return key;
}

std::optional<Key> key_or_none(const std::string& text) {
  return text.empty() ? std::nullopt : parse_key(text);
}

TEST(Vectors, BinaryKeys) {
  // HBase keeps the low byte of each UTF-16 unit. Here such text stands for its UTF-8 bytes.
  const std::map<std::string, std::string> utf8 = {{"é", "c3a9"},     {"ÿ", "c3bf"},
                                                   {"Ā", "c480"},     {"日本", "e697a5e69cac"},
                                                   {"😀", "f09f9880"}, {"aé\\xE9", "61c3a9e9"}};
  for (const Vector& row : read_vectors("binary-keys.tsv")) {
    SCOPED_TRACE(row.place);
    const Key bytes = from_hex(utf8.contains(row["text"]) ? utf8.at(row["text"]) : row["hex"]);
    EXPECT_EQ(parse_key(row["text"]), row["error"].empty() ? std::optional(bytes) : std::nullopt);
    if (row["direction"] == "both") {
      EXPECT_EQ(print_key(bytes), row["text"]);
    }
  }
}

TEST(Vectors, IndexKeys) {
  for (const Vector& row : read_vectors("index-keys.tsv")) {
    EXPECT_EQ(print_key(index_row(parse_key(row["left"]).value(), parse_key(row["right"]).value())),
              row["index_row"])
        << row.place;
  }
}

TEST(Vectors, Presplit) {
  std::vector<Key> keys;
  for (const Vector& row : read_vectors("presplit.tsv")) {
    SCOPED_TRACE(row.place);
    const PresplitRequest request{row["method"] == "createTable" ? "range" : row["method"],
                                  static_cast<int>(row.integer("regions")),
                                  key_or_none(row["first"]), key_or_none(row["last"])};
    if (!row["error"].empty()) {
      EXPECT_THROW(presplit(request), InputError);
      continue;
    }
    if (row.integer("index") == 1) keys = presplit(request);
    ASSERT_EQ(std::ssize(keys), request.regions - 1);
    EXPECT_EQ(print_key(keys.at(row.integer("index") - 1)), row["key"]);
  }
}

TEST(Vectors, CompactionSelection) {
  for (const Vector& row : read_vectors("compaction-selection.tsv")) {
    std::vector<std::int64_t> sizes;
    for (const std::string& size : cut_at(',', row["sizes"])) {
      if (!size.empty()) sizes.push_back(std::stoll(size));
    }
    const CompactionRules rules{.exploring = row["policy"] == "exploring",
                                .min_files = static_cast<int>(row.integer("min_files")),
                                .max_files = static_cast<int>(row.integer("max_files")),
                                .min_size = row.integer("min_size"),
                                .max_size = row.integer("max_size"),
                                .ratio = std::stof(row["ratio"])};
    FileRun run = apply_compaction_policy(sizes, rules, row["stuck"] == "true");
    if (run.size() == 0) run = {};
    EXPECT_EQ(std::to_string(run.begin), row["begin"]) << row.place;
    EXPECT_EQ(std::to_string(run.end), row["end"]) << row.place;
  }
}

TEST(Vectors, DescriptorValues) {
  for (const Vector& row : read_vectors("descriptor-values.tsv")) {
    const auto parse = row["attribute"] == "TTL" ? parse_descriptor_ttl : parse_descriptor_size;
    EXPECT_EQ(parse(row["text"]),
              row["error"].empty() ? std::optional(row.integer("value")) : std::nullopt)
        << row.place;
  }
}

HFileFormat format_of(const Vector& row) {
  return {std::stod(row["block_size"]),
          row["bloom"] == "ROW" ? BloomFilter::kPerRow : BloomFilter::kNone, 1};
}

// Each cell has 20 bytes of lengths, time and type, and one each of family and qualifier.
double bytes_per_row(const Vector& row) {
  return static_cast<double>(row.integer("columns") *
                             (22 + row.integer("row_length") + row.integer("value_length")));
}

TEST(Vectors, HFileLayouts) {
  for (const Vector& row : read_vectors("hfile-sizes.tsv")) {
    SCOPED_TRACE(row.place);
    const double rows = std::stod(row["rows"]);
    const double cells = rows * std::stod(row["columns"]);
    const HFileLayout layout = lay_out_hfile(
        {cells, rows, rows * bytes_per_row(row), cells * std::stod(row["row_length"])},
        sequence_id_bytes(std::stod(row["sequence_id"])), format_of(row));
    EXPECT_LE(std::abs(layout.bytes - row.integer("file_bytes")), 2200);
    EXPECT_EQ(layout.data_blocks, row.integer("data_blocks"));
    EXPECT_EQ(layout.index_levels, row.integer("index_levels"));
    EXPECT_EQ(layout.bloom_bytes, row.integer("bloom_bytes"));
  }
}

// The file's rows in parts small enough to keep every key.
Content content_of(const Vector& row, SampleBudget& budget) {
  Content content;
  const std::int64_t rows = row.integer("rows");
  const std::int64_t step = row.integer("row_step");
  const std::int64_t length = row.integer("row_length");
  const double bytes = bytes_per_row(row);
  for (std::int64_t i = 0; i < rows;) {
    auto part = std::make_unique<SampledPart>(budget, KeyRange(), row.integer("columns"), 1);
    RowSieve sieve;
    for (std::size_t room = budget.writes_per_part(); room > 0 && i < rows; --room, ++i)
      part->add({static_cast<std::uint64_t>(i), 0, bytes, fmt::format("{:0{}}", i * step, length)},
                sieve);
    content.add(std::move(part));
  }
  return content;
}

TEST(Vectors, HFileMidKeys) {
  for (const Vector& row : read_vectors("hfile-sizes.tsv")) {
    SampleBudget budget;
    const StoreFile file{
        .content = content_of(row, budget),
        .sequence_id_bytes = static_cast<float>(sequence_id_bytes(std::stod(row["sequence_id"])))};
    EXPECT_EQ(mid_row(file, format_of(row)), key_or_none(row["mid_row"])) << row.place;
    EXPECT_EQ(split_row(file, format_of(row)), key_or_none(row["split_row"])) << row.place;
  }
}

}  // namespace
}  // namespace splitsim
