#include "input/text/csv_reader.h"

#include <csv.h>
#include <gtest/gtest.h>

#include <random>

#include "support/files.h"

namespace splitsim {
namespace {

using Records = std::vector<std::vector<std::string>>;

Records read_with_libcsv(const std::string& text, char separator) {
  const auto on_field = [](void* field, std::size_t size, void* records) {
    static_cast<Records*>(records)->back().emplace_back(static_cast<char*>(field), size);
  };
  const auto on_record = [](int /*ending*/, void* records) {
    static_cast<Records*>(records)->emplace_back();
  };
  Records records(1);
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser, separator);
  csv_set_space_func(&parser, [](unsigned char /*letter*/) { return 0; });
  EXPECT_EQ(csv_parse(&parser, text.data(), text.size(), on_field, on_record, &records),
            text.size());
  EXPECT_EQ(csv_fini(&parser, on_field, on_record, &records), 0);
  csv_free(&parser);
  records.pop_back();
  return records;
}

Records read_with_ours(const std::string& text) {
  const TestFiles files;
  CsvReader reader(
      {files.write("table.csv", text)}, [](CsvReader::Fields names) { return names.size() == 3; },
      "");
  Records records = {reader.header()};
  std::vector<char> storage;
  while (reader.read_block(storage, [&](CsvReader::Fields fields) {
    records.emplace_back(fields.begin(), fields.end());
  })) {
  }
  return records;
}

// One field in `plain_run` holds what needs quotes, so that some blocks have none.
std::string random_field(std::mt19937& random, unsigned plain_run) {
  const bool quoted = random() % plain_run == 0;
  const std::string_view letters = quoted ? "ab ,;\t|\"\"\r\n\xC3" : "abc 123\\'\xFF";
  std::string field;
  for (auto left = random() % 40; left > 0; --left) {
    const char letter = letters[random() % letters.size()];
    field.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted ? '"' + field + '"' : field;
}

TEST(CsvReader, AgreesWithLibcsvAcrossBlocks) {
  std::mt19937 random(1);
  for (const char separator : {',', '\t', ';', '|'}) {
    for (const unsigned plain_run : {1, 3, 8000}) {
      std::string text = {'a', separator, 'b', separator, 'c'};
      for (int row = 0; row < 7000; ++row) {
        text += (random() % 2 == 0 ? "\n" : "\r\n") + random_field(random, plain_run);
        text += separator + std::to_string(row) + separator + random_field(random, plain_run);
      }
      const Records expected = read_with_libcsv(text, separator);
      ASSERT_EQ(expected.size(), 7001);
      EXPECT_TRUE(read_with_ours(text) == expected) << separator << plain_run;
    }
  }
}

// Only processors without SSE2 take the way by words, so it is tried here by itself.
TEST(ByteMarks, AgreeWithALookAtEachByte) {
  constexpr std::string_view kBytes("\0\x01,-\n\x7F\x80\xAC\xFF", 9);
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const char wanted = kBytes[random() % kBytes.size()];
    std::string text;
    std::uint64_t marks = 0;
    for (std::size_t i = 0; i < kMarkedBytes; ++i) {
      text += kBytes[random() % kBytes.size()];
      marks |= std::uint64_t{text[i] == wanted} << i;
    }
    ASSERT_EQ(marks_of(text.data(), wanted), marks);
    ASSERT_EQ(marks_by_words(text.data(), wanted), marks);
  }
}

}  // namespace
}  // namespace splitsim
