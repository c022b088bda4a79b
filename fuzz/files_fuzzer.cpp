// The files and values that a scenario brings in, packed or not. The first byte says which kind.
#include <array>
#include <string>

#include "cli/running/model.h"
#include "harness.h"
#include "input/text/date.h"
#include "input/text/quantity.h"

namespace splitsim {
namespace {

const std::array kUses = {
    "table = [{ name = 't', families = ['d', 'e'], regions = 'file' }]",
    "table = [{ name = 't' }]\nbulk_load = [{ at = 0, table = 't', files = 'file' }]",
    "table = [{ name = 't' }]\ncluster.site = 'file'",
    "table = [{ name = 't', splits_file = 'file' }]",
    "table = [{ name = 't', presplit = { algorithm = 'quantile', regions = 5, keys = 'file' } }]",
    "table = [{ name = 't' }]\n"
    "bulk_load = [{ at = 0, table = 't', keys = 'file', escaped = true, value_size = 1, salt = 3 "
    "}]",
    "table = [{ name = 't' }]\n"
    "workload = [{ table = 't', key = '{pick:file}|{seq:3}', rate = 1, value_size = 1 }]",
    "table = [{ name = 't', families = ['d', 'e'] }]\n"
    "bulk_load = [{ at = 0, table = 't', input = 'file', tsv_columns = 'd:a,HBASE_ROW_KEY,e:b' }]",
};

void parse_values(std::string_view lines) {
  DateParser dates(DateOrder::kUnknown, kHour);
  while (!lines.empty()) {
    const std::string_view text = take_first_line(lines);
    dates.parse(text);
    parse_time_of_day(text);
    parse_size(text);
    parse_duration(text);
    parse_local_number(text, '.');
    parse_local_number(text, ',');
    require(parse_key(print_key(text)) == text, "a printed key reads back");
    parse_key(text);
    doubt_about_key(text);
  }
}

}  // namespace

void fuzz(std::string_view input) {
  if (input.empty()) return;
  const std::size_t kind = static_cast<unsigned char>(input[0] - '0') % (kUses.size() + 1);
  input.remove_prefix(1);
  if (kind == kUses.size()) return parse_values(input);
  offer_file("file", input);
  offer_file("included", input.substr(input.size() / 2));
  const Model model(parse_scenario(std::string("duration = 1\ncluster.servers = 2\n") + kUses[kind],
                                   "s.toml", {}));
}

}  // namespace splitsim
