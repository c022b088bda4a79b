// HBase's precedence and Hadoop's parsing, from a site file down to a family's attributes.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <utility>

#include "cli/running/model.h"
#include "input/site_file.h"
#include "support/files.h"

namespace splitsim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Pairs = std::vector<std::pair<std::string, std::string>>;

std::string property(const std::string& name, const std::string& value,
                     const std::string& more = "") {
  return "<property><name>" + name + "</name><value>" + value + "</value>" + more + "</property>\n";
}

std::string configuration(const std::string& body) {
  return "<configuration xmlns:xi='http://www.w3.org/2001/XInclude'>\n" + body + "</configuration>";
}

Properties read_site(const std::string& path) {
  std::vector<InputFile> files;
  return read_site_file({path}, files);
}

Properties site_of(const std::string& body) {
  return read_site(TestFiles().write("site.xml", configuration(body)));
}

// A table with the families a and b under this site, changed as by --set.
Model model_of(const Pairs& site, const std::vector<std::string>& overrides = {}) {
  std::string body;
  for (const auto& [name, value] : site) body += property(name, value);
  const TestFiles files;
  const std::string toml = fmt::format(R"(
    duration = 1
    cluster = {{ servers = 1, balancer = false, heap = 1000000000, site = '{}' }}
    table = [{{ name = "t", families = [{{ name = "a" }}, {{ name = "b" }}] }}])",
                                       files.write("site.xml", configuration(body)));
  return Model(parse_scenario(toml, "test.toml", overrides));
}

TableSettings table_of(const Pairs& site, const std::vector<std::string>& overrides = {}) {
  return model_of(site, overrides).tables[0].definition->settings;
}

TEST(SiteFile, TakesTheLastDefinitionUnlessOneIsFinalOrEmpty) {
  const Properties site =
      site_of(property("last", "1") + property(" last\n", "2") +
              property("final", "1", "<final>true</final>") + property("final", "2") +
              property("not_final", "1", "<final>TRUE</final>") + property("not_final", "2") +
              property("empty", "1") + property("empty", ""));
  EXPECT_EQ(site.at("last").value, "2");
  EXPECT_EQ(site.at("final").value, "1");
  EXPECT_EQ(site.at("not_final").value, "2");
  EXPECT_EQ(site.at("empty").value, "1");
}

TEST(SiteFile, ReadsAttributesEntitiesAndCdata) {
  const Properties site = site_of(
      "<property name='a' value='1' final='true'/>" + property("a", "2") +
      property("b", "&lt;<!-- note --><![CDATA[&]]>") + "<!--" + property("c", "1") + "-->");
  EXPECT_EQ(site.at("a").value, "1");
  EXPECT_EQ(site.at("b").value, "<&");
  EXPECT_FALSE(site.contains("c"));
}

TEST(SiteFile, IncludesInPlace) {
  const TestFiles files;
  files.write("more.xml", configuration(property("a", "included") + property("b", "included")));
  const Properties site = read_site(files.write(
      "site.xml", configuration(property("a", "before") + "<xi:include href='more.xml'/>" +
                                property("b", "after") +
                                "<xi:include href='none.xml'><xi:fallback/></xi:include>")));
  EXPECT_EQ(site.at("a").value, "included");
  EXPECT_THAT(site.at("a").origin.text(), testing::EndsWith("more.xml:2"));
  EXPECT_EQ(site.at("b").value, "after");
}

TEST(SiteFile, RefusesAMissingOrEndlessInclude) {
  EXPECT_THAT([] { site_of("<xi:include href='none.xml'/>"); },
              ThrowsMessage<InputError>(HasSubstr("site.xml:2: cannot find")));
  EXPECT_THAT([] { site_of("<xi:include href='site.xml'/>"); },
              ThrowsMessage<InputError>(HasSubstr("include itself")));
}

TEST(SiteFile, CountsLinesWithAnyEnding) {
  for (const char* ending : {"\n", "\r\n", "\r"}) {
    const std::string text = fmt::format(
        "\xEF\xBB\xBF<configuration>{0}{0}<property name='a' value='1'/>{0}</configuration>",
        ending);
    EXPECT_EQ(read_site(TestFiles().write("site.xml", text)).at("a").origin.line, 3);
  }
}

TEST(Settings, ParsesIntegersAsJavaDoes) {
  const auto files = [](const char* text) {
    return table_of({{"hbase.hstore.blockingStoreFiles", text}}).families[0].blocking_files;
  };
  for (const char* text : {"26", " 26\n", "+26", "026", "0x1A", "0X1a"})
    EXPECT_EQ(files(text), 26) << text;
  for (const char* text : {"26.0", "26k", "2 6", " ", "1e1", "2147483648", "${unknown}"})
    EXPECT_THROW(files(text), InputError) << text;
}

TEST(Settings, ParsesFloatsAsJavaDoes) {
  const auto ratio = [](const char* text) {
    return table_of({{"hbase.hstore.compaction.ratio", text}}).families[0].compaction.ratio;
  };
  for (const char* text : {"1.3", " 1.3F ", "1.3d", "13e-1"})
    EXPECT_EQ(ratio(text), double{1.3F}) << text;
  EXPECT_THROW(ratio("1,3"), InputError);
}

TEST(Settings, TakesTheDefaultForAWordThatIsNoBoolean) {
  EXPECT_TRUE(table_of({{"hbase.hregion.split.overallfiles", " TRUE "}}).split_on_sum_of_stores);
  EXPECT_FALSE(table_of({{"hbase.hregion.split.overallfiles", "yes"}}).split_on_sum_of_stores);
  EXPECT_TRUE(
      table_of({{"hbase.store.delete.expired.storefile", "no"}}).families[0].drop_expired_files);
  EXPECT_FALSE(table_of({}, {"table.t.attributes.SPLIT_ENABLED=yes"}).split_enabled);
}

TEST(Settings, SubstitutesInTheSiteAndNotInDescriptors) {
  const std::string name = "hbase.hregion.max.filesize";
  EXPECT_EQ(table_of({{name, "${a}000"}, {"a", "${b}0"}, {"b", "700"}}).max_file_size.bytes,
            7'000'000);
  EXPECT_EQ(table_of({{name, "${env.UNSET:-8000000}"}}).max_file_size.bytes, 8'000'000);
  EXPECT_THROW(table_of({{name, "${a}"}, {"a", "${b}"}, {"b", "${a}"}}), InputError);
  EXPECT_THROW(table_of({{"a", "7000000"}}, {"table.t.attributes.\"" + name + "\"=${a}"}),
               InputError);
}

TEST(Settings, UsesOldNamesOnlyWhereTheNewAreUnset) {
  const Pairs old = {{"hbase.hstore.compactionThreshold", "5"},
                     {"hbase.regionserver.global.memstore.upperLimit", "0.5"},
                     {"hbase.regionserver.global.memstore.lowerLimit", "0.25"}};
  EXPECT_EQ(table_of(old).families[0].compaction.min_files, 5);
  EXPECT_EQ(table_of(old, {"hbase.hstore.compaction.min=1"}).families[0].compaction.min_files, 2);
  EXPECT_NEAR(model_of(old).cluster.settings.flusher.high_mark, 5e8, 100);
  EXPECT_NEAR(model_of(old).cluster.settings.flusher.low_mark, 2.5e8, 100);
  const Model renamed = model_of(old, {"hbase.regionserver.global.memstore.size=0.3",
                                       "hbase.regionserver.global.memstore.size.lower.limit=0.9"});
  EXPECT_NEAR(renamed.cluster.settings.flusher.low_mark, 2.7e8, 100);
}

TEST(Settings, ReplacesAnImpossibleMemstoreShare) {
  const Model model = model_of({{"hbase.regionserver.global.memstore.size", "0.9"}});
  EXPECT_NEAR(model.cluster.settings.flusher.high_mark, 4e8, 100);
}

TEST(Settings, LetsEachLevelBeatTheOneBefore) {
  const Pairs site = {{"hbase.hregion.max.filesize", "3000000"}};
  EXPECT_EQ(table_of({}).max_file_size.bytes, 10'737'418'240);
  EXPECT_EQ(table_of(site).max_file_size.bytes, 3'000'000);
  std::vector<std::string> overrides = {"hbase.hregion.max.filesize=4000000"};
  EXPECT_EQ(table_of(site, overrides).max_file_size.bytes, 4'000'000);
  overrides.emplace_back(R"(table.t.attributes."hbase.hregion.max.filesize"=5000000)");
  EXPECT_EQ(table_of(site, overrides).max_file_size.bytes, 5'000'000);
  overrides.emplace_back("table.t.attributes.MAX_FILESIZE=1GB 512MB");
  EXPECT_EQ(table_of(site, overrides).max_file_size.bytes, 1'610'612'736);
}

TEST(Settings, LetsAFamilyBeatItsTable) {
  const TableSettings table =
      table_of({{"hbase.hstore.compaction.max", "4"}},
               {R"(table.t.attributes."hbase.hstore.compaction.max"=5)",
                R"(table.t.families.b.attributes."hbase.hstore.compaction.max"=6)"});
  EXPECT_EQ(table.families[0].compaction.max_files, 5);
  EXPECT_EQ(table.families[1].compaction.max_files, 6);
}

TEST(Settings, IgnoresAServersSettingInADescriptorAndSaysSo) {
  const Model model =
      model_of({}, {R"(table.t.attributes."hbase.regionserver.regionSplitLimit"=5)"});
  EXPECT_EQ(model.cluster.settings.region_split_limit, 1000);
  EXPECT_THAT(model.warnings, testing::Contains(HasSubstr("HBase ignores")));
}

TEST(Settings, PinsCompactionSizesWhateverTheFlushSize) {
  const FamilySettings family =
      table_of({{"hbase.hregion.memstore.flush.size", "2000000"}}).families[0];
  EXPECT_EQ(family.compaction.min_size, 134'217'728);
  EXPECT_EQ(family.long_compaction_bytes, 2'684'354'560);
}

TEST(Settings, AppliesTheSanityChecksUnlessTurnedOff) {
  for (const char* change :
       {"hbase.hregion.max.filesize=2097151", "hbase.hregion.memstore.flush.size=1048575",
        "table.t.families.a.attributes.BLOCKSIZE=1023", "table.t.families.a.min_versions=2"}) {
    EXPECT_THROW(table_of({}, {change}), InputError) << change;
    EXPECT_NO_THROW(table_of({{"hbase.table.sanity.checks", "false"}}, {change})) << change;
  }
}

TEST(Settings, DoesNotTrimAPolicysClass) {
  EXPECT_THROW(table_of({{"hbase.regionserver.region.split.policy",
                          " org.apache.hadoop.hbase.regionserver.SteppingSplitPolicy"}}),
               InputError);
}

}  // namespace
}  // namespace splitsim
