#include "input/key_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/files.h"

namespace splitsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Splits {
  explicit Splits(const std::string& text)
      : keys(sort_split_keys(read_splits_file({TestFiles().write("splits.txt", text)}, warnings))) {
  }

  std::vector<std::string> warnings;
  std::vector<Key> keys;
};

struct Picks {
  explicit Picks(const std::string& text) {
    const auto note = [this](std::string_view key, double weight) {
      keys += fmt::format("{}={} ", key, weight);
    };
    warning = read_weighted_keys({TestFiles().write("keys.txt", text)}, false, note).value_or("");
  }

  std::string keys;
  std::string warning;
};

TEST(SplitsFile, IsSortedAndUnescapedWithAnyLineEnding) {
  for (const char* text : {"\\xFF\nb\n007\n", "\xEF\xBB\xBF\\xFF\r\nb\r\n007", "\\xFF\rb\r007\r"}) {
    EXPECT_THAT(Splits(text).keys, ElementsAre("007", "b", "\xFF"));
    EXPECT_THAT(Splits(text).warnings, ElementsAre());
  }
}

TEST(SplitsFile, WarnsOfWhatIsHardToSee) {
  EXPECT_THAT(Splits("a\nb \n").keys, ElementsAre("a", "b "));
  EXPECT_THAT(Splits("a\nb \n").warnings, ElementsAre(HasSubstr("splits.txt:2: the blanks")));
  EXPECT_THAT(Splits("a\n  \n").warnings, ElementsAre(HasSubstr("splits.txt:2: the blanks")));
  EXPECT_THAT(Splits("a\n\nb\n").warnings, ElementsAre(HasSubstr("splits.txt:2: skipped")));
  EXPECT_THAT(Splits("\\xff\n").warnings, ElementsAre(HasSubstr("upper-case")));
}

TEST(PickFile, ReadsTheSameWeightsHoweverTheyAreSaved) {
  for (const char* text : {"a\t1200\nb\t3.5\n", "key\tweight\r\na\t1,200\r\n  \r\nb\t3.5\r\nc\t0",
                           "\"a\"\t\"1200\"\n\"b\"\t\"3.5\"\n", "a\t1 200\tnote\nb\t3,5\t\n"}) {
    EXPECT_EQ(Picks(text).keys, "a=1200 b=3.5 ") << text;
    EXPECT_EQ(Picks(text).warning, "") << text;
  }
  EXPECT_EQ(Picks("\"a\"\n\\x41\n").keys, "\"a\"=1 \\x41=1 ");
}

TEST(PickFile, RefusesAWeightThatIsNoneOrAmbiguous) {
  for (const char* text : {"a\tNaN\nb\t1\n", "a\t#DIV/0!\nb\t1\n", "a\tabout 5\nb\t1\n", "a\t-1\n",
                           "a\t1.200\nb\t3,5\n"}) {
    EXPECT_THAT([&] { return Picks(text); }, ThrowsMessage<InputError>(HasSubstr("keys.txt:1: ")))
        << text;
  }
}

TEST(PickFile, WarnsOfLinesThatMayNotBeKeys) {
  EXPECT_THAT(Picks("Tenants\na\t5\n").warning, HasSubstr("keys.txt:1: unlike others"));
  EXPECT_THAT(Picks("a\t5\nTotal\t5\n").warning, HasSubstr("keys.txt:2: this row of totals"));
  EXPECT_THAT(Picks("a,5\nb,7\n").warning, HasSubstr("needs a tab"));
  EXPECT_THAT(Picks("a\nb \n").warning, HasSubstr("keys.txt:2: the blanks"));
}

}  // namespace
}  // namespace splitsim
